// Package since137 holds the code for pod groups that the whole-scheduler adapters for Kubernetes 1.37 and later share.
package since137

import (
	scheduling "k8s.io/api/scheduling/v1beta1"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/apiserver"
	kubequeue "github.com/queueconform/queueconform/adapters/kube/since137"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// Groups is the value of [scheduler.Minor.Groups] for Kubernetes 1.37 and later.
var Groups = &scheduler.Groups{
	Resource: scheduling.SchemeGroupVersion.WithResource("podgroups"),
	New: func(g target.Group) apiserver.Object {
		group := kubequeue.PodGroup(g)
		group.Spec.SchedulingPolicy.Basic = &scheduling.BasicSchedulingPolicy{}
		return group
	},
	Start: func(h *scheduler.Harness, onPop func(popped any)) {
		if !feature.DefaultFeatureGate.Enabled(features.GenericWorkload) {
			return
		}
		pop := h.Scheduler.NextEntity
		h.Scheduler.NextEntity = func(logger klog.Logger) (framework.QueuedEntityInfo, error) {
			entity, err := pop(logger)
			onPop(entity)
			return entity, err
		}
		go h.Informers.Scheduling().V1beta1().PodGroups().Informer().RunWithContext(h.Context)
	},
}
