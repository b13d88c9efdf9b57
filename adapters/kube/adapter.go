package kube

import (
	"context"
	"time"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	listers "k8s.io/client-go/listers/core/v1"
	"k8s.io/client-go/tools/cache"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The adapter flushes the metrics recorder itself, so the recorder's own flush interval is longer than any trace.
const (
	recorderBuffer   = target.MostCalls
	recorderInterval = 30 * 24 * time.Hour
)

// someNode is the node that a pod is bound to when the trace names no node.
const someNode = "some.node"

// adapter calls the queue in the same way as kube-scheduler's event handlers and scheduling loop.
type adapter struct {
	*Observer
	// store replaces the pod informer's cache, in which the queue's nominator looks pods up.
	store        cache.Indexer
	stopRecorder context.CancelFunc
}

func newAdapter(m *Minor, newQueue Constructor, cfg target.Config) (target.Queue, error) {
	if err := PrepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	if err := resetCalls(); err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(context.Background())
	a := &adapter{store: cache.NewIndexer(cache.MetaNamespaceKeyFunc, nil), stopRecorder: stop}
	recorder := metrics.NewMetricsAsyncRecorder(recorderBuffer, recorderInterval, ctx.Done())
	options := []queue.Option{
		withGates(queue.WithPreEnqueuePluginMap, m, cfg.Profiles()),
		withHints(m, cfg.Profiles()),
		queue.WithClock(cfg.Clock),
		queue.WithPodInitialBackoffDuration(cfg.Settings.InitialBackoff),
		queue.WithPodMaxBackoffDuration(cfg.Settings.MaxBackoff),
		queue.WithPodMaxInUnschedulablePodsDuration(cfg.Settings.MaxUnschedulable),
		queue.WithPodLister(listers.NewPodLister(a.store)),
		queue.WithPluginMetricsSamplePercent(100),
		m.WithRecorder(recorder),
	}
	var signers queue.Option
	if m.Signatures != nil {
		signers = m.Signatures.WithSigners(cfg.Profiles())
	}
	if signers != nil {
		options = append(options, signers)
	}
	a.Observer = NewObserver(m, cfg, newQueue(options...), recorder)
	a.signs = signers != nil
	a.queue.Run(a.queue.Logger)
	if m.Groups != nil {
		return groupAdapter{a, m.Groups.EntryGauge()}, nil
	}
	return a, nil
}

// withGates returns the option that installs the fake PreEnqueue plugins. It is generic because their interface moved in 1.35.
func withGates[Gate any](option func(map[string]map[string]Gate) queue.Option, m *Minor, profiles []target.Profile) queue.Option {
	gates := map[string]map[string]Gate{}
	for _, profile := range profiles {
		gates[profile.Name] = map[string]Gate{}
		for _, p := range profile.Plugins {
			if p.Gate != nil {
				gates[profile.Name][p.Name] = any(Plugin{p, m}).(Gate)
			}
		}
	}
	return option(gates)
}

func withHints(m *Minor, profiles []target.Profile) queue.Option {
	all := queue.QueueingHintMapPerProfile{}
	for _, profile := range profiles {
		hints := queue.QueueingHintMap{}
		for _, p := range profile.Plugins {
			for _, r := range (Plugin{p, m}).Registrations(m.TargetPodResource) {
				hint := &queue.QueueingHintFunction{PluginName: p.Name, QueueingHintFn: r.QueueingHintFn}
				if m.Groups != nil {
					m.Groups.CopyPreHint(r, hint)
				}
				hints[r.Event] = append(hints[r.Event], hint)
			}
		}
		all[profile.Name] = hints
	}
	return queue.WithQueueingHintMapPerProfile(all)
}

func (a *adapter) Close() {
	a.queue.Close()
	a.stopRecorder()
	<-a.recorder.IsStoppedCh
}

func (a *adapter) Add(pod *v1.Pod) error {
	pod = a.minor.Native(pod)
	err := a.store.Add(pod)
	a.minor.Add(a.queue, pod)
	return err
}

func (a *adapter) Update(old, pod *v1.Pod) error {
	pod = a.minor.Native(pod)
	err := a.store.Update(pod)
	a.minor.Update(a.queue, a.minor.Native(old), pod)
	return err
}

// Delete is also called when a pod has been bound. A bound pod leaves the queue, but stays in the informer's cache.
func (a *adapter) Delete(pod *v1.Pod) (err error) {
	if stored := a.stored(pod); stored == nil || stored.Spec.NodeName == "" {
		err = a.store.Delete(pod)
	}
	a.minor.Delete(a.queue, a.minor.Native(pod))
	return err
}

func (a *adapter) stored(pod *v1.Pod) *v1.Pod {
	if stored, exists, _ := a.store.Get(pod); exists && stored.(*v1.Pod).UID == pod.UID { // The key function cannot fail for a pod.
		return stored.(*v1.Pod)
	}
	return nil
}

func (a *adapter) done(pod *v1.Pod) {
	a.queue.Done(pod.UID)
	if stored := a.stored(pod); stored != nil {
		bound := *stored
		bound.Spec.NodeName = someNode
		_ = a.store.Update(&bound) // The key function cannot fail for a pod.
	}
}

func (a *adapter) Activate(pod *v1.Pod) error { return a.ActivateAll([]*v1.Pod{pod}) }

func (a *adapter) ActivateAll(pods []*v1.Pod) error {
	a.queue.Activate(a.queue.Logger, a.minor.ByName(pods))
	return nil
}

func (a *adapter) Notify(event target.Event) error { return a.NotifyIf(event, nil) }

func (a *adapter) NotifyIf(event target.Event, check func(*v1.Pod) bool) error {
	var preCheck queue.PreEnqueueCheck
	if check != nil {
		preCheck = a.minor.PreCheck(check)
	}
	raise := func(clusterEvent fwk.ClusterEvent, changed metav1.Object) {
		a.queue.MoveAllToActiveOrBackoffQueue(a.queue.Logger, clusterEvent, nil, changed, preCheck)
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
	info, err := framework.NewPodInfo(a.minor.Native(pod))
	if err == nil {
		a.minor.Nominate(a.queue, info, target.Nomination{Node: node})
	}
	return err
}

func (a *adapter) Pop() (*target.Attempt, error) {
	popped, err := a.queue.Pop(a.queue.Logger)
	// From 1.37 on, Pop returns an interface.
	if info, _ := any(popped).(*framework.QueuedPodInfo); info != nil {
		return a.attempt(info), err
	}
	return nil, err
}

// attempt wraps a popped pod. Its Fail imitates kube-scheduler's failure handler, and its Done imitates the binding cycle.
func (a *adapter) attempt(popped *framework.QueuedPodInfo) *target.Attempt {
	pod := popped.Pod
	return &target.Attempt{
		Pod:  pod,
		Done: func() { a.done(pod) },
		Fail: func(f target.Failure) (err error) {
			info := popped
			if f.Nomination == nil || !a.minor.RequeuesPoppedInfo {
				info = popped.DeepCopy()
			}
			if info.PodInfo, err = framework.NewPodInfo(a.minor.Native(f.Pod)); err != nil {
				return err
			}
			info.GatingPlugin, info.GatingPluginEvents = "", nil
			info.UnschedulablePlugins, info.PendingPlugins = sets.New(f.Plugins...), sets.New(f.Pending...)
			if f.Nomination == nil {
				return a.minor.Requeue(a.queue, info)
			}
			return a.requeueAndNominate(info, *f.Nomination)
		},
	}
}

func (a *adapter) requeueAndNominate(info *framework.QueuedPodInfo, nomination target.Nomination) error {
	nominee := info.PodInfo
	err := a.minor.Requeue(a.queue, info)
	if a.minor.RequeuesPoppedInfo {
		nominee = info.PodInfo // Like the real failure handler, read the record after requeueing it. This can race with Pop.
	}
	a.minor.Nominate(a.queue, nominee, nomination)
	return err
}

// Peek makes the same reads as kube-scheduler's cache debugger and a metrics scrape.
func (a *adapter) Peek() {
	a.queue.UnschedulablePods()
	a.queue.PodsInActiveQ()
	a.queue.PodsInBackoffQ()
	a.queue.InFlightPods()
	a.queue.PendingPods()
	a.Pending()
}
