//go:build !kube134 && !kube135 && !kube136 && !kube137 && !scheduler && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	scheduling "k8s.io/api/scheduling/v1beta1"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

func (a *adapter) requeue(info *framework.QueuedPodInfo) error {
	return a.queue.AddUnschedulablePodIfNotPresent(a.context(), info, a.queue.SchedulingCycle())
}

// preCheckOf passes an entry if any of its pods passes.
func preCheckOf(check func(*v1.Pod) bool) queue.PreEnqueueCheck {
	if check == nil {
		return nil
	}
	return func(entity framework.QueuedEntityInfo) bool {
		for info := range entity.ForEachPodInfo() {
			if check(info.Pod) {
				return true
			}
		}
		return false
	}
}

func generic(g target.Group) *fwk.GenericPodGroup {
	if !g.Composite {
		return fwk.NewGenericPodGroup(podGroup(g))
	}
	return fwk.NewGenericCompositePodGroup(&scheduling.CompositePodGroup{
		ObjectMeta: metaOf(g),
		Spec:       scheduling.CompositePodGroupSpec{Priority: &g.Priority, ParentCompositePodGroupName: parentOf(g)},
	})
}

func (a *adapter) AddNested(g target.Group) error {
	a.queue.AddGenericPodGroup(a.logger, generic(g))
	return nil
}

func (a *adapter) UpdateGroup(g target.Group) error {
	a.queue.UpdateGenericPodGroup(a.logger, generic(g))
	return nil
}

func (a *adapter) DeleteNested(g target.Group) error {
	a.queue.DeleteGenericPodGroup(a.logger, generic(g))
	return nil
}
