//go:build kube137 && !scheduler && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	alpha "k8s.io/api/scheduling/v1alpha3"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

func (a *adapter) requeue(info *framework.QueuedPodInfo) error {
	return a.queue.AddUnschedulablePodIfNotPresent(a.logger, info, a.queue.SchedulingCycle())
}

func preCheckOf(check func(*v1.Pod) bool) queue.PreEnqueueCheck { return check }

func composite(g target.Group) *alpha.CompositePodGroup {
	return &alpha.CompositePodGroup{
		ObjectMeta: metaOf(g),
		Spec:       alpha.CompositePodGroupSpec{Priority: &g.Priority, ParentCompositePodGroupName: parentOf(g)},
	}
}

func (a *adapter) AddNested(g target.Group) error {
	if g.Composite {
		a.queue.AddCompositePodGroup(a.logger, composite(g))
	} else {
		a.queue.AddPodGroup(a.logger, podGroup(g))
	}
	return nil
}

func (a *adapter) UpdateGroup(g target.Group) error {
	if g.Composite {
		a.queue.UpdateCompositePodGroup(a.logger, composite(g))
	} else {
		a.queue.UpdatePodGroup(a.logger, podGroup(g))
	}
	return nil
}

func (a *adapter) DeleteNested(g target.Group) error {
	if g.Composite {
		a.queue.DeleteCompositePodGroup(a.logger, composite(g))
	} else {
		a.queue.DeletePodGroup(a.logger, podGroup(g))
	}
	return nil
}
