package kube

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var errFake = errors.New("the fake plugin failed")

func podNamed(name string) *v1.Pod {
	return &v1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name, UID: types.UID(name)}}
}

func TestPreEnqueueTranslatesTheAnswerOfTheGate(t *testing.T) {
	p := Plugin{Fake: target.Plugin{Gate: func(pod *v1.Pod) (bool, error) {
		return pod.Name == "open", map[string]error{"failing": errFake}[pod.Name]
	}}}
	for pod, want := range map[string]fwk.Code{"open": fwk.Success, "closed": fwk.UnschedulableAndUnresolvable, "failing": fwk.Error} {
		if got := p.PreEnqueue(t.Context(), podNamed(pod)).Code(); got != want {
			t.Errorf("%s: want %v, got %v", pod, want, got)
		}
	}
}

func TestTheHintPassesTheChangedObjectToTheFakePlugin(t *testing.T) {
	rejected, node := podNamed("a"), &v1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}
	for _, c := range []struct {
		name          string
		before, after any
		wake          bool
		err           error
		// cause is the type and name of the object that the fake plugin must be given, or "" if it must not be called.
		cause string
		want  fwk.QueueingHint
	}{
		{name: "the fake plugin wakes the pod", after: node, wake: true, cause: "*v1.Node n1", want: fwk.Queue},
		{name: "the fake plugin skips the event", after: node, cause: "*v1.Node n1", want: fwk.QueueSkip},
		{name: "the fake plugin fails", after: node, err: errFake, cause: "*v1.Node n1", want: fwk.QueueSkip},
		{name: "another pod is added", after: podNamed("b"), wake: true, cause: "*v1.Pod b", want: fwk.Queue},
		{name: "another pod is deleted", before: podNamed("b"), wake: true, cause: "*v1.ObjectMeta b", want: fwk.Queue},
		{name: "the pod itself is updated", before: rejected, after: rejected, wake: true, cause: "*v1.Pod a", want: fwk.Queue},
		{name: "the pod itself is added", after: rejected, wake: true, want: fwk.QueueSkip},
	} {
		cause := ""
		p := Plugin{Fake: target.Plugin{Hint: func(_ *v1.Pod, o metav1.Object) (bool, error) {
			cause = fmt.Sprintf("%T %s", o, o.GetName())
			return c.wake, c.err
		}}}
		if got, err := p.hint(klog.Logger{}, rejected, c.before, c.after); got != c.want || !errors.Is(err, c.err) || cause != c.cause {
			t.Errorf("%s: want %v and %v for %q, got %v and %v for %q", c.name, c.want, c.err, c.cause, got, err, cause)
		}
	}
}

func TestRegistrationsHaveAnEventForEachTrigger(t *testing.T) {
	const ownPod fwk.EventResource = "TargetPodResource"
	var got, withPreHint []fwk.ClusterEvent
	p := Plugin{
		Fake: target.Plugin{
			Triggers: []trace.Trigger{trace.NodeEvent, trace.LabelChange, trace.NodeFreed, trace.QuotaEvent},
			PreHint:  func(metav1.Object) ([]types.NamespacedName, error) { return nil, nil },
		},
		Minor: &Minor{Groups: &Groups{
			AddPreHint: func(_ target.Plugin, r *fwk.ClusterEventWithHint) { withPreHint = append(withPreHint, r.Event) },
		}},
	}
	for _, r := range p.Registrations(ownPod) {
		if got = append(got, r.Event); r.QueueingHintFn == nil {
			t.Errorf("%v has no hint", r.Event)
		}
	}
	want := []fwk.ClusterEvent{nodeEvent, {Resource: ownPod, ActionType: fwk.UpdatePodLabel}, {Resource: fwk.Pod, ActionType: fwk.Delete}, quotaEvent}
	if !slices.Equal(got, want) {
		t.Errorf("want the events %v, got %v", want, got)
	}
	if want := []fwk.ClusterEvent{nodeEvent, quotaEvent}; !slices.Equal(withPreHint, want) {
		t.Errorf("want pre-queueing hints for %v, got them for %v", want, withPreHint)
	}
	p.Minor = &Minor{}
	if got := len(p.Registrations(ownPod)); got != len(want) {
		t.Errorf("want %d events in a release without pre-queueing hints, got %d", len(want), got)
	}
}
