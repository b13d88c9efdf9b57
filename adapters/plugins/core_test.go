package conformance

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
)

// gpu is an extended resource, which a node or a device class can offer.
const gpu = "example.com/gpu"

var nodes = &kind{
	step: "node", names: "n1|n2|n3", resource: v1.SchemeGroupVersion.WithResource("nodes"),
	blank: func(name string) object {
		room := v1.ResourceList{v1.ResourceCPU: resource.MustParse("2"), v1.ResourcePods: resource.MustParse("9")}
		return &v1.Node{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1.LabelHostname: name}},
			Status:     v1.NodeStatus{Capacity: room, Allocatable: room.DeepCopy()},
		}
	},
	attributes: []attribute{
		labelled("zone=z1|z2|none", v1.LabelTopologyZone),
		labelled("disk=ssd|none", "disk"),
		allocatable("cpu=1|2|4", v1.ResourceCPU),
		allocatable("pods=1|2|9", v1.ResourcePods),
		allocatable("gpu=0|1|2", gpu),
		mutable("taint=t1|t2|none", func(n *v1.Node, key string) {
			n.Spec.Taints = nil
			if key != none {
				n.Spec.Taints = []v1.Taint{{Key: key, Effect: v1.TaintEffectNoSchedule}}
			}
		}),
		mutable("cordon=yes|no", func(n *v1.Node, value string) { n.Spec.Unschedulable = value == yes }),
		mutable("restarts=yes|no", func(n *v1.Node, value string) {
			features := map[bool]string{true: `["RestartAllContainersOnContainerExits"]`, false: "null"}
			fill(&n.Status, `{"declaredFeatures": %s}`, features[value == yes])
		}),
	},
	valid: validatedBy(validation.ValidateNode, validation.ValidateNodeUpdate),
}

func allocatable(spelling string, name v1.ResourceName) attribute {
	return mutable(spelling, func(n *v1.Node, amount string) {
		n.Status.Capacity[name], n.Status.Allocatable[name] = resource.MustParse(amount), resource.MustParse(amount)
	})
}

var namespaces = &kind{
	step: "namespace", names: "default|other", resource: v1.SchemeGroupVersion.WithResource("namespaces"),
	blank:      func(string) object { return &v1.Namespace{} },
	attributes: []attribute{labelled("team=red|none", "team")},
	valid:      validatedBy(validation.ValidateNamespace, validation.ValidateNamespaceUpdate),
}

// inDefault is the metadata of an object that has a namespace.
var inDefault = metav1.ObjectMeta{Namespace: metav1.NamespaceDefault}

// matching returns a selector of the nodes that have a label.
func matching(label, value string) *v1.NodeSelector {
	return &v1.NodeSelector{NodeSelectorTerms: []v1.NodeSelectorTerm{{MatchExpressions: among(label, value)}}}
}

func among(key, value string) []v1.NodeSelectorRequirement {
	return []v1.NodeSelectorRequirement{{Key: key, Operator: v1.NodeSelectorOpIn, Values: []string{value}}}
}

func selecting(label, value string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{label: value}}
}

// number reads one of an attribute's values.
func number(value string) int32 { return int32(value[0] - '0') }
