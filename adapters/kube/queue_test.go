//go:build !scheduler && !plugins

package conformance

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/queuesort"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// newQueue constructs the queue under test. To check a queue of your own, return it here.
func newQueue(options ...queue.Option) queue.SchedulingQueue {
	return queue.NewPriorityQueue((&queuesort.PrioritySort{}).Less, idleInformers, options...)
}

// idleInformers are never started: the queue only takes listers from them.
var idleInformers = informers.NewSharedInformerFactory(nil, 0)

// The adapter flushes the recorder itself, so its own interval is longer than any trace.
const (
	recorderBuffer   = 16
	recorderInterval = 30 * 24 * time.Hour
)

// adapter makes the calls that the scheduler's event handlers and scheduling loop would.
type adapter struct {
	*observer
	logger klog.Logger
	// store stands for the pod informer's cache, which nominations consult.
	store        cache.Indexer
	recorder     *metrics.MetricAsyncRecorder
	stopRecorder context.CancelFunc
}

func newAdapter(cfg target.Config) (target.Queue, error) {
	if err := prepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	a := &adapter{
		logger:       newLogger(cfg),
		store:        cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil),
		recorder:     metrics.NewMetricsAsyncRecorder(recorderBuffer, recorderInterval, ctx.Done()),
		stopRecorder: stop,
	}
	gates, hints := map[string]preEnqueuePlugin{}, queue.QueueingHintMap{}
	for _, p := range cfg.Plugins {
		if p.Gate != nil {
			gates[p.Name] = plugin{p}
		}
		for _, r := range (plugin{p}).registrations(ownPod) {
			hints[r.Event] = append(hints[r.Event], &queue.QueueingHintFunction{PluginName: p.Name, QueueingHintFn: r.QueueingHintFn})
		}
	}
	a.observer = newObserver(newQueue(
		queue.WithClock(cfg.Clock),
		queue.WithPodInitialBackoffDuration(cfg.Settings.InitialBackoff),
		queue.WithPodMaxBackoffDuration(cfg.Settings.MaxBackoff),
		queue.WithPodMaxInUnschedulablePodsDuration(cfg.Settings.MaxUnschedulable),
		queue.WithPodLister(listers.NewPodLister(a.store)),
		queue.WithPreEnqueuePluginMap(map[string]map[string]preEnqueuePlugin{v1.DefaultSchedulerName: gates}),
		queue.WithQueueingHintMapPerProfile(queue.QueueingHintMapPerProfile{v1.DefaultSchedulerName: hints}),
		withRecorder(a.recorder),
	))
	a.queue.Run(a.logger)
	return a, nil
}

func (a *adapter) Close() {
	a.queue.Close()
	a.stopRecorder()
	<-a.recorder.IsStoppedCh
}

func (a *adapter) Add(pod *v1.Pod) error {
	err := a.store.Add(pod)
	a.add(native(pod))
	return err
}

func (a *adapter) Update(old, pod *v1.Pod) error {
	err := a.store.Update(pod)
	a.update(native(old), native(pod))
	return err
}

func (a *adapter) Delete(pod *v1.Pod) error {
	err := a.store.Delete(pod)
	a.delete(native(pod))
	return err
}

func (a *adapter) Activate(pod *v1.Pod) error {
	a.queue.Activate(a.logger, map[string]*v1.Pod{pod.Name: native(pod)})
	return nil
}

func (a *adapter) Notify(event target.Event) error {
	if event.Trigger == trace.NodeEvent {
		a.queue.MoveAllToActiveOrBackoffQueue(a.logger, nodeEvent, nil, &v1.Node{ObjectMeta: event.Object}, nil)
	} else {
		a.queue.MoveAllToActiveOrBackoffQueue(a.logger, quotaEvent, nil, &storagev1.StorageClass{ObjectMeta: event.Object}, nil)
	}
	return nil
}

func (a *adapter) Nominate(pod *v1.Pod, node string) error {
	info, err := framework.NewPodInfo(native(pod))
	if err == nil {
		a.queue.AddNominatedPod(a.logger, info, &nominatingInfo{NominatingMode: modeOverride, NominatedNodeName: node})
	}
	return err
}

// attempt ends one pod's attempt the way the scheduler's failure handler and binding cycle do.
func (a *adapter) attempt(popped *framework.QueuedPodInfo) *target.Attempt {
	pod := popped.Pod
	return &target.Attempt{
		Pod: pod,
		Done: func() {
			a.queue.Done(pod.UID)
			a.recorder.FlushMetrics()
		},
		Fail: func(f target.Failure) (err error) {
			defer a.recorder.FlushMetrics()
			info := popped
			if f.Nomination == nil || !sharesRecord {
				info = popped.DeepCopy()
			}
			if info.PodInfo, err = framework.NewPodInfo(native(f.Pod)); err != nil {
				return err
			}
			info.GatingPlugin, info.GatingPluginEvents = "", nil
			info.UnschedulablePlugins, info.PendingPlugins = sets.New(f.Plugins...), sets.New(f.Pending...)
			if f.Nomination == nil {
				return a.requeue(info)
			}
			return a.requeueAndNominate(info, nominatingInfoOf(*f.Nomination))
		},
	}
}

// nominatingInfoOf returns nil to keep the published node, as a PostFilter plugin with no result does.
func nominatingInfoOf(n target.Nomination) *nominatingInfo {
	if n.Published {
		return nil
	}
	return &nominatingInfo{NominatingMode: modeOverride, NominatedNodeName: n.Node}
}

// Peek reads what the scheduler's debugger and a metrics scrape read.
func (a *adapter) Peek() {
	a.queue.UnschedulablePods()
	a.queue.PodsInActiveQ()
	a.queue.PodsInBackoffQ()
	a.queue.InFlightPods()
	a.queue.PendingPods()
	a.Pending()
}
