package scheduler

import (
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// adapter drives a whole kube-scheduler from outside, by writing to the API server and by deciding what the fake plugins return.
// The methods that can run in a batch must not call synctest.Wait.
type adapter struct {
	*instance
	minor Minor
	cfg   target.Config
	api   *apiserver.Server
	// events counts the cluster events. The count makes each write unique, because the scheduler ignores an update that changes nothing.
	events atomic.Int64
}

func newAdapter(m Minor, cfg target.Config) (_ target.Queue, err error) {
	if err := kube.PrepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	nodes := append(slices.Clone(cfg.Nodes), spareNode)
	if !slices.Contains(nodes, trace.GroupNode) {
		nodes = append(nodes, trace.GroupNode)
	}
	for _, p := range cfg.Plugins {
		nodes = append(nodes, nodeRejectedBy(p.Name))
	}
	a := &adapter{minor: m, cfg: cfg}
	a.api = NewServer(apiserver.Options{OnWrite: a.noteNomination})
	for _, name := range nodes {
		if err := a.api.Create(nodeResource, &v1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}); err != nil {
			return nil, err
		}
	}
	if a.instance, err = start(m, cfg, a.api); err != nil || m.Groups == nil {
		return a, err
	}
	return groupAdapter{a, m.Queue.Groups.EntryGauge()}, nil
}

var nodeResource = v1.SchemeGroupVersion.WithResource("nodes")

// noteNomination tells the suite of each change to a pod's status.nominatedNodeName.
func (a *adapter) noteNomination(w *apiserver.Write) {
	before, _ := w.Before.(*v1.Pod)
	after, _ := w.After.(*v1.Pod)
	if before != nil && after != nil && before.Status.NominatedNodeName != after.Status.NominatedNodeName {
		a.cfg.Publish(after, after.Status.NominatedNodeName)
	}
}

func (a *adapter) Close() {
	a.harness.Stop()
	reportExit()
}

func (a *adapter) Restart() error {
	a.harness.Stop()
	a.api.DropPending()
	next, err := start(a.minor, a.cfg, a.api)
	if err == nil {
		a.instance = next
	}
	return err
}

func (a *adapter) Add(pod *v1.Pod) error {
	return a.api.Create(apiserver.Pods, apiserver.Clone(a.minor.Queue.Native(pod)))
}

// Update keeps the stored pod's status and spec.nodeName, because only the scheduler writes those fields.
func (a *adapter) Update(_, pod *v1.Pod) error {
	err := a.api.Edit(apiserver.Pods, pod, func(before apiserver.Object) (apiserver.Object, error) {
		stored, next := before.(*v1.Pod), apiserver.Clone(a.minor.Queue.Native(pod))
		next.Status, next.Spec.NodeName = stored.Status, stored.Spec.NodeName
		return next, nil
	})
	if apierrors.IsNotFound(err) {
		return a.Add(pod)
	}
	return err
}

func (a *adapter) Delete(pod *v1.Pod) error {
	a.api.Remove(apiserver.Pods, pod)
	return nil
}

// eventNamespace holds the pods that the step "event pod" creates. A trace cannot use this namespace, because its name has a dot.
const eventNamespace = "by.standers"

func (a *adapter) Notify(event target.Event) error {
	unique := strconv.FormatInt(a.events.Add(1), 10)
	changed := event.Object
	switch event.Trigger {
	case trace.QuotaEvent:
		changed.Name = unique
		return a.api.Create(storagev1.SchemeGroupVersion.WithResource("storageclasses"), &storagev1.StorageClass{ObjectMeta: changed})
	case trace.PodEvent:
		changed.Namespace, changed.Name = eventNamespace, unique
		return a.api.Create(apiserver.Pods, &v1.Pod{ObjectMeta: changed, Spec: v1.PodSpec{NodeName: spareNode}})
	default:
		changed.Name, changed.Labels = spareNode, map[string]string{"event": unique}
		return a.api.Update(nodeResource, &v1.Node{ObjectMeta: changed})
	}
}

func (a *adapter) Activate(pod *v1.Pod) error { return a.ActivateAll([]*v1.Pod{pod}) }

func (a *adapter) ActivateAll(pods []*v1.Pod) error {
	a.harness.Scheduler.Profiles[v1.DefaultSchedulerName].Activate(klog.FromContext(a.harness.Context), a.minor.Queue.ByName(pods))
	return nil
}

func (a *adapter) Pop() (*target.Attempt, error) {
	in := a.instance
	ended := in.scheduleOne()
	select {
	case <-ended:
		return nil, nil
	case pod := <-in.paused:
		if group := in.groupAttempt(pod, ended); group != nil {
			return group, nil
		}
		return &target.Attempt{
			Pod:  pod,
			Done: func() { in.bindToSpareNode(pod) },
			Fail: func(f target.Failure) error {
				in.decisions <- decision{Failure: f}
				return nil
			},
		}, nil
	}
}

func (a *adapter) Assume(pod *v1.Pod, node string, exclusive bool) (bool, error) {
	a.decisions <- decision{node: node, exclusive: exclusive}
	synctest.Wait()
	return a.binding(pod.UID) != nil, nil
}

func (a *adapter) Bind(pod *v1.Pod) error {
	switch outcome := a.binding(pod.UID); {
	case outcome == nil:
		return fmt.Errorf("pod %s has no binding cycle waiting at PreBind", pod.Name)
	case pod.Spec.NodeName == "":
		outcome <- errScripted
	default:
		outcome <- nil
	}
	return nil
}

func (a *adapter) HoldWatch() { a.api.Hold(apiserver.Pods) }

// ReleaseWatch waits for the scheduler to handle each held write before it sends the next, so that a replay is deterministic.
func (a *adapter) ReleaseWatch() {
	for a.api.ShowHeld() {
		synctest.Wait()
	}
	a.api.Release()
}

// List returns the pods in the queue, and the assumed and bound pods in the scheduler's cache.
func (a *adapter) List() []target.Member {
	reportExit()
	members := a.Observer.List()
	dump := a.harness.Scheduler.Cache.Dump()
	for node, info := range dump.Nodes {
		for _, placed := range info.GetPods() {
			if placed.GetPod().Namespace == eventNamespace {
				continue
			}
			member := target.Member{Name: target.NameOf(placed.GetPod()), Place: trace.Bound, Node: node}
			if dump.AssumedPods.Has(string(placed.GetPod().UID)) {
				member.Place = trace.Assumed
			}
			members = append(members, member)
		}
	}
	return members
}

// Peek makes the same reads as kube-scheduler's cache debugger and a metrics scrape.
func (a *adapter) Peek() {
	a.harness.Scheduler.SchedulingQueue.PendingPods()
	a.harness.Scheduler.Cache.Dump()
	a.Pending()
}
