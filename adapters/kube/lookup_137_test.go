//go:build kube137 && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

func (o *observer) record(pod *v1.Pod) (*framework.QueuedPodInfo, bool) {
	return o.queue.GetPod(pod.Name, pod.Namespace, pod.Spec.SchedulingGroup)
}

func (o *observer) entry(namespace, group string) (*framework.QueuedPodGroupInfo, bool) {
	return o.queue.GetPodGroup(group, namespace, fwk.PodGroupKeyType)
}

func (o *observer) nominees(node string) []fwk.PodInfo { return o.queue.NominatedPodsForNode(node) }

func membersOf(entry *framework.QueuedPodGroupInfo) (members []*framework.QueuedPodInfo) {
	entry.ForEachPodInfo(func(member *framework.QueuedPodInfo) bool {
		members = append(members, member)
		return true
	})
	return members
}

func treeOf(node *framework.PodGroupInfo) []target.Group {
	if g := node.PodGroup; g != nil {
		return []target.Group{groupOf(g, false, g.Spec.ParentCompositePodGroupName, g.Spec.Priority)}
	}
	g := node.CompositePodGroup
	tree := []target.Group{groupOf(g, true, g.Spec.ParentCompositePodGroupName, g.Spec.Priority)}
	for _, child := range node.Children {
		tree = append(tree, treeOf(child)...)
	}
	return tree
}

type entryGauge func(kind string) basemetrics.GaugeMetric

func (g entryGauge) of(kind string) basemetrics.GaugeMetric { return g(kind) }
