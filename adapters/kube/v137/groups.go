package v137

import (
	"slices"

	alpha "k8s.io/api/scheduling/v1alpha3"
	scheduling "k8s.io/api/scheduling/v1beta1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/adapters/kube/since137"
	"github.com/queueconform/queueconform/target"
)

var groups = since137.Calls{
	Add:    byKind(kube.Queue.AddPodGroup, kube.Queue.AddCompositePodGroup),
	Update: byKind(kube.Queue.UpdatePodGroup, kube.Queue.UpdateCompositePodGroup),
	Delete: byKind(kube.Queue.DeletePodGroup, kube.Queue.DeleteCompositePodGroup),
	Find: func(q kube.Queue, namespace, name string) (*framework.QueuedPodGroupInfo, bool) {
		return q.GetPodGroup(name, namespace, fwk.PodGroupKeyType)
	},
	Members: func(entry *framework.QueuedPodGroupInfo) []*framework.QueuedPodInfo {
		return slices.Collect(entry.ForEachPodInfo)
	},
	Tree: treeOf,
	EntryGauges: func(kind string) [4]basemetrics.GaugeMetric {
		return [...]basemetrics.GaugeMetric{metrics.ActiveEntities(kind), metrics.BackoffEntities(kind), metrics.UnschedulableEntities(kind), metrics.GatedEntities(kind)}
	},
}

func byKind(ofPods func(kube.Queue, klog.Logger, *scheduling.PodGroup), ofGroups func(kube.Queue, klog.Logger, *alpha.CompositePodGroup)) func(kube.Queue, target.Group) {
	return func(q kube.Queue, g target.Group) {
		if !g.Composite {
			ofPods(q, q.Logger, since137.PodGroup(g))
			return
		}
		ofGroups(q, q.Logger, &alpha.CompositePodGroup{
			ObjectMeta: since137.MetaOf(g),
			Spec:       alpha.CompositePodGroupSpec{Priority: &g.Priority, ParentCompositePodGroupName: since137.ParentOf(g)},
		})
	}
}

func treeOf(node *framework.PodGroupInfo) []target.Group {
	if g := node.PodGroup; g != nil {
		return []target.Group{since137.GroupOf(g, false, g.Spec.ParentCompositePodGroupName, g.Spec.Priority)}
	}
	g := node.CompositePodGroup
	tree := []target.Group{since137.GroupOf(g, true, g.Spec.ParentCompositePodGroupName, g.Spec.Priority)}
	for _, child := range node.Children {
		tree = append(tree, treeOf(child)...)
	}
	return tree
}
