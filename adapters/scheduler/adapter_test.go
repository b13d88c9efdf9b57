package conformance

import (
	"fmt"
	"slices"
	"strconv"
	"sync/atomic"
	"testing/synctest"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// adapter drives the whole scheduler from outside: by writes to the API server, and through its plugins.
// The calls that can run at once never wait for the whole scheduler to rest.
type adapter struct {
	*instance
	cfg target.Config
	api *apiServer
	// events counts the cluster events, each of which must change something.
	events atomic.Int64
}

func newAdapter(cfg target.Config) (_ target.Queue, err error) {
	if err := prepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	nodes := append(slices.Clone(cfg.Nodes), elsewhere)
	if !slices.Contains(nodes, trace.GroupNode) {
		nodes = append(nodes, trace.GroupNode)
	}
	for _, p := range cfg.Plugins {
		nodes = append(nodes, probeNode(p.Name))
	}
	a := &adapter{cfg: cfg}
	if a.api, err = newAPIServer(cfg.Publish, nodes); err != nil {
		return nil, err
	}
	a.instance, err = start(cfg, a.api)
	return a, err
}

func (a *adapter) Close() {
	a.stop()
	reportExit()
}

func (a *adapter) Restart() error {
	a.stop()
	a.api.breakWatch()
	next, err := start(a.cfg, a.api)
	if err == nil {
		a.instance = next
	}
	return err
}

func (a *adapter) Add(pod *v1.Pod) error { return a.api.create(podResource, clone(native(pod))) }

// Update leaves the status and the node alone, which are the scheduler's to write.
func (a *adapter) Update(_, pod *v1.Pod) error {
	err := a.api.edit(podResource, pod, func(before object) (object, error) {
		stored, next := before.(*v1.Pod), clone(native(pod))
		next.Status, next.Spec.NodeName = stored.Status, stored.Spec.NodeName
		return next, nil
	})
	if apierrors.IsNotFound(err) {
		return a.Add(pod)
	}
	return err
}

func (a *adapter) Delete(pod *v1.Pod) error {
	a.api.remove(podResource, pod)
	return nil
}

// bystanders is the namespace of the pods that only events are about. No trace can name it.
const bystanders = "by.standers"

func (a *adapter) Notify(event target.Event) error {
	unique := strconv.FormatInt(a.events.Add(1), 10)
	changed := event.Object
	switch event.Trigger {
	case trace.QuotaEvent:
		changed.Name = unique
		return a.api.create(storagev1.SchemeGroupVersion.WithResource("storageclasses"), &storagev1.StorageClass{ObjectMeta: changed})
	case trace.PodEvent:
		changed.Namespace, changed.Name = bystanders, unique
		return a.api.create(podResource, &v1.Pod{ObjectMeta: changed, Spec: v1.PodSpec{NodeName: elsewhere}})
	default:
		changed.Name, changed.Labels = elsewhere, map[string]string{"event": unique}
		return a.api.update(nodeResource, &v1.Node{ObjectMeta: changed})
	}
}

func (a *adapter) Activate(pod *v1.Pod) error { return a.ActivateAll([]*v1.Pod{pod}) }

func (a *adapter) ActivateAll(pods []*v1.Pod) error {
	a.scheduler.Profiles[v1.DefaultSchedulerName].Activate(a.logger, byName(pods))
	return nil
}

func (a *adapter) Pop() (*target.Attempt, error) {
	in := a.instance
	ended := in.turn()
	select {
	case <-ended:
		return nil, nil
	case pod := <-in.cycles:
		if group := in.groupAttempt(pod, ended); group != nil {
			return group, nil
		}
		return &target.Attempt{
			Pod:  pod,
			Done: func() { in.bindElsewhere(pod) },
			Fail: func(f target.Failure) error {
				in.verdicts <- verdict{Failure: f}
				return nil
			},
		}, nil
	}
}

func (a *adapter) Assume(pod *v1.Pod, node string, exclusive bool) (bool, error) {
	a.verdicts <- verdict{node: node, exclusive: exclusive}
	synctest.Wait()
	return a.binding(pod.UID) != nil, nil
}

func (a *adapter) Bind(pod *v1.Pod) error {
	switch outcome := a.binding(pod.UID); {
	case outcome == nil:
		return fmt.Errorf("no binding of %s is waiting", pod.Name)
	case pod.Spec.NodeName == "":
		outcome <- errScripted
	default:
		outcome <- nil
	}
	return nil
}

func (a *adapter) HoldWatch() { a.api.holdWatch() }

// ReleaseWatch lets the scheduler finish with each write before the next, so that a trace replays the same.
func (a *adapter) ReleaseWatch() {
	for a.api.showNext() {
		synctest.Wait()
	}
}

// List adds the pods that the scheduler's cache counts on nodes.
func (a *adapter) List() []target.Member {
	reportExit()
	members := a.observer.List()
	dump := a.scheduler.Cache.Dump()
	for node, info := range dump.Nodes {
		for _, placed := range info.GetPods() {
			if placed.GetPod().Namespace == bystanders {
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
