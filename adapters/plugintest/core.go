package plugintest

import (
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// none and yes are values that many fields share, as in "taint=none" and "cordon=yes".
const none, yes = objects.None, "yes"

// gpu is an extended resource, which a node or a device class can offer.
const gpu = "example.com/gpu"

var nodes = objects.Kind[*v1.Node]{
	Step: "node", Names: []string{"n1", "n2", "n3"}, Resource: v1.SchemeGroupVersion.WithResource("nodes"),
	New: func(name string) *v1.Node {
		capacity := v1.ResourceList{v1.ResourceCPU: resource.MustParse("2"), v1.ResourcePods: resource.MustParse("9")}
		return &v1.Node{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1.LabelHostname: name}},
			Status:     v1.NodeStatus{Capacity: capacity, Allocatable: capacity.DeepCopy()},
		}
	},
	Fields: []objects.Field[*v1.Node]{nodeZone, nodeDisk, nodeCPU.Also(hugeCPU), nodePods, nodeGPU.Also(hugeGPU), nodeTaint.Also("t1,t2"), nodeCordon, nodeRestarts},
	Valid:  validatedBy(validation.ValidateNode, validation.ValidateNodeUpdate),
}

var (
	nodeZone  = objects.Label[*v1.Node]("zone=z1|z2|none", v1.LabelTopologyZone)
	nodeDisk  = objects.Label[*v1.Node]("disk=ssd|none", "disk")
	nodeCPU   = allocatable("cpu=1|2|4", v1.ResourceCPU)
	nodePods  = allocatable("pods=1|2|9", v1.ResourcePods)
	nodeGPU   = allocatable("gpu=0|1|2", gpu)
	nodeTaint = objects.Mutable("taint=t1|t2|none", func(n *v1.Node, keys string) {
		n.Spec.Taints = nil
		for _, key := range listed(keys) {
			n.Spec.Taints = append(n.Spec.Taints, v1.Taint{Key: key, Effect: v1.TaintEffectNoSchedule})
		}
	})
	nodeCordon   = objects.Mutable("cordon=yes|no", func(n *v1.Node, value string) { n.Spec.Unschedulable = value == yes })
	nodeRestarts = objects.Mutable("restarts=yes|no", func(n *v1.Node, value string) {
		features := map[bool]string{true: `["RestartAllContainersOnContainerExits"]`, false: "null"}
		setFromJSON(&n.Status, `{"declaredFeatures": %s}`, features[value == yes])
	})
)

func allocatable(spec string, name v1.ResourceName) objects.Field[*v1.Node] {
	return objects.Mutable(spec, func(n *v1.Node, amount string) { setAllocatable(n, name, quantity(amount)) })
}

func setAllocatable(n *v1.Node, name v1.ResourceName, amount resource.Quantity) {
	n.Status.Capacity[name], n.Status.Allocatable[name] = amount, amount
}

var namespaces = objects.Kind[*v1.Namespace]{
	Step: "namespace", Names: []string{"default", "other"}, Resource: v1.SchemeGroupVersion.WithResource("namespaces"),
	New:    func(string) *v1.Namespace { return &v1.Namespace{} },
	Fields: []objects.Field[*v1.Namespace]{namespaceTeam},
	Valid:  validatedBy(validation.ValidateNamespace, validation.ValidateNamespaceUpdate),
	Protected: func(s *apiserver.Server, n *v1.Namespace) bool {
		return n.Name == metav1.NamespaceDefault || slices.ContainsFunc(s.All(apiserver.Pods), func(pod apiserver.Object) bool { return pod.GetNamespace() == n.Name })
	},
}

var namespaceTeam = objects.Label[*v1.Namespace]("team=red|none", "team")

// inDefault is the metadata of an object in the default namespace.
var inDefault = metav1.ObjectMeta{Namespace: metav1.NamespaceDefault}

// nodesWithLabel returns a selector for the nodes on which a label has the given value.
func nodesWithLabel(label, value string) *v1.NodeSelector {
	return &v1.NodeSelector{NodeSelectorTerms: []v1.NodeSelectorTerm{{MatchExpressions: requireValue(label, value)}}}
}

func requireValue(key, value string) []v1.NodeSelectorRequirement {
	return []v1.NodeSelectorRequirement{{Key: key, Operator: v1.NodeSelectorOpIn, Values: []string{value}}}
}

func labelSelector(label, value string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{label: value}}
}

// Each of these quantities fits in an int64, as millicores or as units, but the sum of two does not. hugerCPU does not fit by itself.
const hugeCPU, hugerCPU, hugeGPU = "5p", "10p", "5e"

// quantity parses a built-in field's value. A trace is in lower case, and the suffixes P and E are not.
func quantity(value string) resource.Quantity { return resource.MustParse(strings.ToUpper(value)) }

// listed splits a field's value into its entries, as in "t1,t2". The value none has no entries.
func listed(value string) []string {
	if value == none {
		return nil
	}
	return strings.Split(value, ",")
}

// digit parses a field's value that is a single digit.
func digit(value string) int32 { return int32(value[0] - '0') }
