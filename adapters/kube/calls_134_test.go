//go:build (kube134 || kube135 || kube136) && !scheduler && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

const ownPod = fwk.Pod

// The failure handler queues the very record that was popped, and then reads it again.
const sharesRecord = true

func (a *adapter) requeueAndNominate(info *framework.QueuedPodInfo, nominating *nominatingInfo) error {
	err := a.requeue(info)
	a.queue.AddNominatedPod(a.logger, info.PodInfo, nominating)
	return err
}

func (a *adapter) delete(pod *v1.Pod) { a.queue.Delete(pod) }

func (a *adapter) requeue(info *framework.QueuedPodInfo) error {
	return a.queue.AddUnschedulableIfNotPresent(a.logger, info, a.queue.SchedulingCycle())
}

func (a *adapter) Pop() (*target.Attempt, error) {
	info, err := a.queue.Pop(a.logger)
	if info == nil {
		return nil, err
	}
	return a.attempt(info), err
}

func preCheckOf(check func(*v1.Pod) bool) queue.PreEnqueueCheck { return check }

func hintFunction(plugin string, r fwk.ClusterEventWithHint) *queue.QueueingHintFunction {
	return &queue.QueueingHintFunction{PluginName: plugin, QueueingHintFn: r.QueueingHintFn}
}
