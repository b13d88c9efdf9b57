//go:build (kube134 || kube135 || kube136) && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

func (o *observer) record(pod *v1.Pod) (*framework.QueuedPodInfo, bool) {
	return o.queue.GetPod(pod.Name, pod.Namespace)
}

func (o *observer) nominees(node string) []fwk.PodInfo { return o.queue.NominatedPodsForNode(node) }
