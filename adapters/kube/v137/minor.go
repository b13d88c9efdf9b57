// Package v137 is the adapter for the scheduling queue of Kubernetes 1.37.
package v137

import (
	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/kube/since136"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for a queue. Pass [kube.NewPriorityQueue] to check kube-scheduler's own queue.
func Target(newQueue kube.Constructor) target.Target { return Minor.Target(newQueue) }

// Minor wraps the queue's methods as they are in Kubernetes 1.37.
var Minor = &kube.Minor{
	Add:    func(q kube.Queue, pod *v1.Pod) { q.Add(q.Context(), pod) },
	Update: func(q kube.Queue, old, pod *v1.Pod) { q.Update(q.Context(), old, pod) },
	Delete: func(q kube.Queue, pod *v1.Pod) { q.Delete(q.Logger, pod) },
	Requeue: func(q kube.Queue, info *framework.QueuedPodInfo) error {
		return q.AddUnschedulablePodIfNotPresent(q.Logger, info, q.SchedulingCycle())
	},
	Nominate: func(q kube.Queue, pod fwk.PodInfo, n target.Nomination) {
		q.AddNominatedPod(q.Logger, pod, kube.NominatingInfoOrNil(n, fwk.NominatingInfo{NominatingMode: fwk.ModeOverride, NominatedNodeName: n.Node}))
	},
	Find: func(q kube.Queue, pod *v1.Pod) (*framework.QueuedPodInfo, bool) {
		return q.GetPod(pod.Name, pod.Namespace, pod.Spec.SchedulingGroup)
	},
	Nominees:          func(q kube.Queue, node string) []fwk.PodInfo { return q.NominatedPodsForNode(node) },
	PreCheck:          func(check func(*v1.Pod) bool) queue.PreEnqueueCheck { return check },
	WithRecorder:      queue.WithMetricsRecorder,
	TargetPodResource: fwk.TargetPod,
	Signatures:        since136.Signatures,
	Groups:            groups.Groups(),
}
