//go:build !scheduler && !plugins

package conformance

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	fwk "k8s.io/kube-scheduler/framework"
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
	recorderBuffer   = target.MostCalls
	recorderInterval = 30 * 24 * time.Hour
)

// someNode is where a pod is bound if the trace does not say.
const someNode = "some.node"

// adapter makes the calls that the scheduler's event handlers and scheduling loop would.
type adapter struct {
	*observer
	// store stands for the pod informer's cache, which nominations consult.
	store        cache.Indexer
	stopRecorder context.CancelFunc
}

func newAdapter(cfg target.Config) (target.Queue, error) {
	if err := prepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	if err := resetCalls(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	a := &adapter{store: cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil), stopRecorder: stop}
	recorder := metrics.NewMetricsAsyncRecorder(recorderBuffer, recorderInterval, ctx.Done())
	signers := withSigners(cfg.Profiles())
	options := append(withPlugins(cfg.Profiles()),
		queue.WithClock(cfg.Clock),
		queue.WithPodInitialBackoffDuration(cfg.Settings.InitialBackoff),
		queue.WithPodMaxBackoffDuration(cfg.Settings.MaxBackoff),
		queue.WithPodMaxInUnschedulablePodsDuration(cfg.Settings.MaxUnschedulable),
		queue.WithPodLister(listers.NewPodLister(a.store)),
		queue.WithPluginMetricsSamplePercent(100),
		withRecorder(recorder),
	)
	a.observer = newObserver(cfg, newQueue(append(options, signers...)...), recorder)
	a.signs = len(signers) > 0
	a.queue.Run(a.logger)
	return a, nil
}

func withPlugins(profiles []target.Profile) []queue.Option {
	allGates, allHints := map[string]map[string]preEnqueuePlugin{}, queue.QueueingHintMapPerProfile{}
	for _, profile := range profiles {
		gates, hints := map[string]preEnqueuePlugin{}, queue.QueueingHintMap{}
		for _, p := range profile.Plugins {
			if p.Gate != nil {
				gates[p.Name] = plugin{p}
			}
			for _, r := range (plugin{p}).registrations(ownPod) {
				hints[r.Event] = append(hints[r.Event], hintFunction(p.Name, r))
			}
		}
		allGates[profile.Name], allHints[profile.Name] = gates, hints
	}
	return []queue.Option{queue.WithPreEnqueuePluginMap(allGates), queue.WithQueueingHintMapPerProfile(allHints)}
}

func (a *adapter) Close() {
	a.queue.Close()
	a.stopRecorder()
	<-a.recorder.IsStoppedCh
}

func (a *adapter) Add(pod *v1.Pod) error {
	pod = native(pod)
	err := a.store.Add(pod)
	a.add(pod)
	return err
}

func (a *adapter) Update(old, pod *v1.Pod) error {
	pod = native(pod)
	err := a.store.Update(pod)
	a.update(native(old), pod)
	return err
}

// Delete is also how the queue hears that a pod is bound. Such a pod stays in the informer's cache.
func (a *adapter) Delete(pod *v1.Pod) (err error) {
	if stored := a.stored(pod); stored == nil || stored.Spec.NodeName == "" {
		err = a.store.Delete(pod)
	}
	a.delete(native(pod))
	return err
}

func (a *adapter) stored(pod *v1.Pod) *v1.Pod {
	if stored, exists, _ := a.store.Get(pod); exists && stored.(*v1.Pod).UID == pod.UID { // A pod has a key.
		return stored.(*v1.Pod)
	}
	return nil
}

func (a *adapter) done(pod *v1.Pod) {
	a.queue.Done(pod.UID)
	if stored := a.stored(pod); stored != nil {
		bound := *stored
		bound.Spec.NodeName = someNode
		_ = a.store.Update(&bound) // A pod has a key.
	}
}

func (a *adapter) Activate(pod *v1.Pod) error { return a.ActivateAll([]*v1.Pod{pod}) }

func (a *adapter) ActivateAll(pods []*v1.Pod) error {
	a.queue.Activate(a.logger, byName(pods))
	return nil
}

func (a *adapter) Notify(event target.Event) error { return a.NotifyIf(event, nil) }

func (a *adapter) NotifyIf(event target.Event, check func(*v1.Pod) bool) error {
	raise := func(kind fwk.ClusterEvent, changed metav1.Object) {
		a.queue.MoveAllToActiveOrBackoffQueue(a.logger, kind, nil, changed, preCheckOf(check))
	}
	switch event.Trigger {
	case trace.NodeEvent:
		raise(nodeEvent, &v1.Node{ObjectMeta: event.Object})
	case trace.QuotaEvent:
		raise(quotaEvent, &storagev1.StorageClass{ObjectMeta: event.Object})
	default:
		raise(framework.EventAssignedPodAdd, &v1.Pod{ObjectMeta: event.Object, Spec: v1.PodSpec{NodeName: someNode}})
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
		Pod:  pod,
		Done: func() { a.done(pod) },
		Fail: func(f target.Failure) (err error) {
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
