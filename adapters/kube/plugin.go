package kube

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// These cluster events represent the steps "event node" and "event quota". Any two distinct events would work.
var (
	nodeEvent  = fwk.ClusterEvent{Resource: fwk.Node, ActionType: fwk.UpdateNodeLabel}
	quotaEvent = fwk.ClusterEvent{Resource: fwk.StorageClass, ActionType: fwk.Add}
)

// Plugin wraps one of the suite's fake plugins in kube-scheduler's plugin interfaces.
type Plugin struct {
	Fake  target.Plugin
	Minor *Minor
}

// Name implements the scheduler's plugin interface.
func (p Plugin) Name() string { return p.Fake.Name }

// PreEnqueue implements the scheduler's PreEnqueuePlugin by calling the fake plugin's Gate.
func (p Plugin) PreEnqueue(_ context.Context, pod *v1.Pod) *fwk.Status {
	switch open, err := p.Fake.Gate(pod); {
	case err != nil:
		return fwk.AsStatus(err)
	case !open:
		return fwk.NewStatus(fwk.UnschedulableAndUnresolvable)
	default:
		return nil
	}
}

// Registrations returns the list for EventsToRegister. pod is the event resource for updates to the rejected pod itself.
func (p Plugin) Registrations(pod fwk.EventResource) (list []fwk.ClusterEventWithHint) {
	events := [...]fwk.ClusterEvent{
		trace.NodeEvent:        nodeEvent,
		trace.QuotaEvent:       quotaEvent,
		trace.LabelChange:      {Resource: pod, ActionType: fwk.UpdatePodLabel},
		trace.TolerationChange: {Resource: pod, ActionType: fwk.UpdatePodToleration},
		trace.GatesRemoved:     {Resource: pod, ActionType: fwk.UpdatePodSchedulingGatesEliminated},
		trace.NodeFreed:        {Resource: fwk.Pod, ActionType: fwk.Delete},
		trace.PodEvent:         {Resource: fwk.Pod, ActionType: fwk.Add},
	}
	for _, trigger := range p.Fake.Triggers {
		r := fwk.ClusterEventWithHint{Event: events[trigger], QueueingHintFn: p.hint}
		if isClusterEvent := trigger == trace.NodeEvent || trigger == trace.QuotaEvent; isClusterEvent && p.Fake.PreHint != nil && p.Minor.Groups != nil {
			p.Minor.Groups.AddPreHint(p.Fake, &r)
		}
		list = append(list, r)
	}
	return list
}

func (p Plugin) hint(_ klog.Logger, pod *v1.Pod, before, changed any) (fwk.QueueingHint, error) {
	if left, ok := before.(*v1.Pod); ok && changed == nil {
		changed = &left.ObjectMeta
	}
	// With pod groups on, the scheduler sends an event for every new pod. A fake plugin would mistake a pod's creation for an update.
	if added, ok := changed.(*v1.Pod); ok && before == nil && added.UID == pod.UID {
		return fwk.QueueSkip, nil
	}
	cause, err := meta.Accessor(changed)
	if err != nil {
		return fwk.QueueSkip, err
	}
	wake, err := p.Fake.Hint(pod, cause)
	if wake {
		return fwk.Queue, err
	}
	return fwk.QueueSkip, err
}

// ByName converts pods to the map that the queue's Activate method takes.
func (m *Minor) ByName(pods []*v1.Pod) map[string]*v1.Pod {
	named := map[string]*v1.Pod{}
	for _, pod := range pods {
		named[target.NameOf(pod)] = m.Native(pod)
	}
	return named
}
