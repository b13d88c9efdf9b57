//go:build !kube137 && !scheduler && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

const ownPod = fwk.Pod

func native(pod *v1.Pod) *v1.Pod { return pod }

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
