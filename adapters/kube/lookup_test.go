//go:build !kube134 && !kube135 && !kube136 && !kube137 && !plugins

package conformance

import (
	"context"
	"slices"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/target"
)

func (o *observer) record(pod *v1.Pod) (*framework.QueuedPodInfo, bool) {
	return o.queue.GetPod(klog.NewContext(context.Background(), o.logger), pod.Name, pod.Namespace, pod.Spec.SchedulingGroup)
}

func (o *observer) entry(namespace, group string) (*framework.QueuedPodGroupInfo, bool) {
	return o.queue.GetPodGroup(group, namespace)
}

func (o *observer) nominees(node string) []fwk.PodInfo {
	return o.queue.NominatedPodsForNode(o.logger, node)
}

func membersOf(entry *framework.QueuedPodGroupInfo) []*framework.QueuedPodInfo {
	return slices.Collect(entry.ForEachPodInfo())
}

func treeOf(node *framework.PodGroupInfo) []target.Group {
	tree := []target.Group{groupOf(node.GetObject().(metav1.Object), node.PodGroup == nil, node.GetParentCompositePodGroupName(), ptr.To(node.GetPriority()))}
	for _, child := range node.Children() {
		tree = append(tree, treeOf(child)...)
	}
	return tree
}

type entryGauge func(kind, operation string) basemetrics.GaugeMetric

func (g entryGauge) of(kind string) basemetrics.GaugeMetric {
	return g(kind, metrics.OperationInitialPlacement)
}
