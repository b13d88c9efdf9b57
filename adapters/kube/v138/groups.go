package v138

import (
	"slices"

	scheduling "k8s.io/api/scheduling/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	basemetrics "k8s.io/component-base/metrics"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/kube/since137"
	"github.com/queueconform/queueconform/target"
)

var groups = since137.Calls{
	Add:    func(q kube.Queue, g target.Group) { q.AddGenericPodGroup(q.Logger, generic(g)) },
	Update: func(q kube.Queue, g target.Group) { q.UpdateGenericPodGroup(q.Logger, generic(g)) },
	Delete: func(q kube.Queue, g target.Group) { q.DeleteGenericPodGroup(q.Logger, generic(g)) },
	Find: func(q kube.Queue, namespace, name string) (*framework.QueuedPodGroupInfo, bool) {
		return q.GetPodGroup(name, namespace)
	},
	Members: func(entry *framework.QueuedPodGroupInfo) []*framework.QueuedPodInfo {
		return slices.Collect(entry.ForEachPodInfo())
	},
	Tree: treeOf,
	EntryGauges: func(kind string) [4]basemetrics.GaugeMetric {
		const operation = metrics.OperationInitialPlacement
		return [...]basemetrics.GaugeMetric{
			metrics.ActiveEntities(kind, operation), metrics.BackoffEntities(kind, operation),
			metrics.UnschedulableEntities(kind, operation), metrics.GatedEntities(kind, operation),
		}
	},
}

func generic(g target.Group) *fwk.GenericPodGroup {
	if !g.Composite {
		return fwk.NewGenericPodGroup(since137.PodGroup(g))
	}
	return fwk.NewGenericCompositePodGroup(&scheduling.CompositePodGroup{
		ObjectMeta: since137.MetaOf(g),
		Spec:       scheduling.CompositePodGroupSpec{Priority: &g.Priority, ParentCompositePodGroupName: since137.ParentOf(g)},
	})
}

func treeOf(node *framework.PodGroupInfo) []target.Group {
	tree := []target.Group{since137.GroupOf(node.GetObject().(metav1.Object), node.PodGroup == nil, node.GetParentCompositePodGroupName(), ptr.To(node.GetPriority()))}
	for _, child := range node.Children() {
		tree = append(tree, treeOf(child)...)
	}
	return tree
}
