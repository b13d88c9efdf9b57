//go:build !kube134 && !kube135 && !kube136 && !kube137

package conformance

import (
	"context"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

func queued(q queue.SchedulingQueue, pod *v1.Pod) (*framework.QueuedPodInfo, bool) {
	return q.GetPod(context.Background(), pod.Name, pod.Namespace, pod.Spec.SchedulingGroup)
}

func changesToTarget(after, before *v1.Pod) []fwk.ClusterEvent {
	return framework.PodSchedulingPropertiesChange(after, before, true)
}
