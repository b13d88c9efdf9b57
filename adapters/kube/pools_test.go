//go:build kube137 && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// gate says whether a parked pod is gated, and by which plugin. A member is gated if its group is.
func (o *observer) gate(pod *v1.Pod) (plugin string, gated bool) {
	info, ok := o.queue.GetPod(pod.Name, pod.Namespace, pod.Spec.SchedulingGroup)
	if !ok {
		return "", false
	}
	if pod.Spec.SchedulingGroup == nil {
		return info.GatingPlugin, info.Gated()
	}
	group, ok := o.queue.GetPodGroup(*pod.Spec.SchedulingGroup.PodGroupName, pod.Namespace, fwk.PodGroupKeyType)
	return info.GatingPlugin, ok && group.Gated()
}

func groupGauges() map[trace.Place]basemetrics.GaugeMetric {
	return map[trace.Place]basemetrics.GaugeMetric{
		trace.Incomplete: metrics.IncompletePodGroupPods(),
		trace.Pending:    metrics.PendingPodGroupPods(),
	}
}

func (o *observer) appendLooseMembers(members []target.Member) []target.Member {
	members = appendMembers(members, trace.Incomplete, o.queue.IncompletePodGroupPodsPods())
	return appendMembers(members, trace.Pending, o.queue.PendingPodGroupPods())
}
