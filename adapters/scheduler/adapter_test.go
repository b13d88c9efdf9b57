package conformance

import (
	"fmt"
	"slices"
	"strconv"
	"testing/synctest"
	"time"

	v1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// adapter drives the whole scheduler from outside: by writes to the API server, and through its plugins.
type adapter struct {
	*instance
	cfg target.Config
	api *apiServer
}

func newAdapter(cfg target.Config) (_ target.Queue, err error) {
	if err := prepareProcess(cfg.Features); err != nil {
		return nil, err
	}
	nodes := append(slices.Clone(cfg.Nodes), elsewhere)
	for _, p := range cfg.Plugins {
		nodes = append(nodes, probeNode(p.Name))
	}
	a := &adapter{cfg: cfg, api: newAPIServer(cfg.Publish, nodes)}
	a.instance, err = start(cfg, a.api)
	return a, err
}

func (a *adapter) Close() { a.stop() }

func (a *adapter) Restart() error {
	a.stop()
	next, err := start(a.cfg, a.api)
	if err == nil {
		a.instance = next
	}
	return err
}

func (a *adapter) Add(pod *v1.Pod) error { return a.api.Tracker().Add(pod) }

// Update leaves the status alone, which is the scheduler's to write.
func (a *adapter) Update(_, pod *v1.Pod) error {
	err := a.api.editPod(pod.Namespace, pod.Name, func(stored *v1.Pod) error {
		stored.ObjectMeta, stored.Spec = pod.ObjectMeta, pod.Spec
		return nil
	})
	if apierrors.IsNotFound(err) {
		return a.Add(pod)
	}
	return err
}

func (a *adapter) Delete(pod *v1.Pod) error {
	return a.api.Tracker().Delete(podResource, pod.Namespace, pod.Name)
}

func (a *adapter) Notify(event target.Event) error {
	// No two steps share an instant.
	unique := strconv.FormatInt(time.Now().UnixNano(), 10)
	object := event.Object
	if event.Trigger == trace.QuotaEvent {
		object.Name = unique
		return a.api.Tracker().Add(&storagev1.StorageClass{ObjectMeta: object})
	}
	object.Name, object.Labels = elsewhere, map[string]string{"changed": unique}
	return a.api.Tracker().Update(v1.SchemeGroupVersion.WithResource("nodes"), &v1.Node{ObjectMeta: object}, "")
}

func (a *adapter) Activate(pod *v1.Pod) error {
	a.scheduler.Profiles[v1.DefaultSchedulerName].Activate(newLogger(a.cfg), map[string]*v1.Pod{pod.Name: pod})
	return nil
}

func (a *adapter) Pop() (*target.Attempt, error) {
	in, ended := a.instance, make(chan struct{})
	go func() {
		defer close(ended)
		in.scheduler.ScheduleOne(in.ctx)
	}()
	select {
	case <-ended:
		return nil, nil
	case pod := <-in.cycles:
		return &target.Attempt{
			Pod:  pod,
			Done: func() { in.decide(verdict{node: elsewhere}) },
			Fail: func(f target.Failure) error {
				in.decide(verdict{Failure: f})
				return nil
			},
		}, nil
	}
}

func (in *instance) decide(v verdict) {
	in.verdicts <- v
	synctest.Wait()
}

func (a *adapter) Assume(pod *v1.Pod, node string, exclusive bool) (bool, error) {
	a.decide(verdict{node: node, exclusive: exclusive})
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

func (a *adapter) HoldWatch() {
	a.api.podWatch.Load().hold <- true
	synctest.Wait()
}

// ReleaseWatch lets the scheduler finish with each write before the next, so that a trace replays the same.
func (a *adapter) ReleaseWatch() {
	for w := a.api.podWatch.Load(); w.holding.Load(); synctest.Wait() {
		w.hold <- false
	}
}

// List adds the pods that the scheduler's cache counts on nodes.
func (a *adapter) List() []target.Member {
	members := a.observer.List()
	dump := a.scheduler.Cache.Dump()
	for node, info := range dump.Nodes {
		for _, placed := range info.GetPods() {
			member := target.Member{Name: placed.GetPod().Name, Place: trace.Bound, Node: node}
			if dump.AssumedPods.Has(string(placed.GetPod().UID)) {
				member.Place = trace.Assumed
			}
			members = append(members, member)
		}
	}
	return members
}
