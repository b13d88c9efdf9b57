//go:build !plugins

package conformance

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Any two kinds of cluster event would do.
var (
	nodeEvent  = fwk.ClusterEvent{Resource: fwk.Node, ActionType: fwk.UpdateNodeLabel}
	quotaEvent = fwk.ClusterEvent{Resource: fwk.StorageClass, ActionType: fwk.Add}
)

// plugin dresses one of the suite's plugins as a scheduler plugin.
type plugin struct{ cast target.Plugin }

func (p plugin) Name() string { return p.cast.Name }

func (p plugin) PreEnqueue(_ context.Context, pod *v1.Pod) *fwk.Status {
	switch open, err := p.cast.Gate(pod); {
	case err != nil:
		return fwk.AsStatus(err)
	case !open:
		return fwk.NewStatus(fwk.UnschedulableAndUnresolvable)
	default:
		return nil
	}
}

// registrations returns the plugin's events, with the pod's own changes under the given resource.
func (p plugin) registrations(pod fwk.EventResource) (list []fwk.ClusterEventWithHint) {
	events := [...]fwk.ClusterEvent{
		trace.NodeEvent:        nodeEvent,
		trace.QuotaEvent:       quotaEvent,
		trace.LabelChange:      {Resource: pod, ActionType: fwk.UpdatePodLabel},
		trace.TolerationChange: {Resource: pod, ActionType: fwk.UpdatePodToleration},
		trace.GatesRemoved:     {Resource: pod, ActionType: fwk.UpdatePodSchedulingGatesEliminated},
		trace.NodeFreed:        {Resource: fwk.Pod, ActionType: fwk.Delete},
		trace.PodEvent:         {Resource: fwk.Pod, ActionType: fwk.Add},
	}
	for _, trigger := range p.cast.Triggers {
		r := fwk.ClusterEventWithHint{Event: events[trigger], QueueingHintFn: p.hint}
		if trigger == trace.NodeEvent || trigger == trace.QuotaEvent {
			p.addPreHint(&r)
		}
		list = append(list, r)
	}
	return list
}

func (p plugin) hint(_ klog.Logger, pod *v1.Pod, before, changed any) (fwk.QueueingHint, error) {
	if left, ok := before.(*v1.Pod); ok && changed == nil {
		changed = &left.ObjectMeta
	}
	// With pod groups a scheduler tells of every new pod. The cast would take a pod's own arrival for its update.
	if added, ok := changed.(*v1.Pod); ok && before == nil && added.UID == pod.UID {
		return fwk.QueueSkip, nil
	}
	cause, err := meta.Accessor(changed)
	if err != nil {
		return fwk.QueueSkip, err
	}
	wake, err := p.cast.Hint(pod, cause)
	if wake {
		return fwk.Queue, err
	}
	return fwk.QueueSkip, err
}

// byName returns some pods as a plugin hands them to Activate.
func byName(pods []*v1.Pod) map[string]*v1.Pod {
	named := map[string]*v1.Pod{}
	for _, pod := range pods {
		named[target.NameOf(pod)] = native(pod)
	}
	return named
}
