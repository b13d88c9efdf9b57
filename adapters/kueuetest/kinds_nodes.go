package kueuetest

import (
	"strings"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// The kinds that topology-aware scheduling reads.
var (
	topologyLevels = objects.Immutable("levels=rack,node|node|rack", func(t *kueue.Topology, word string) {
		t.Spec.Levels = nil
		for level := range strings.SplitSeq(word, ",") {
			t.Spec.Levels = append(t.Spec.Levels, kueue.TopologyLevel{NodeLabel: map[string]string{"rack": rackLabel, "node": v1.LabelHostname}[level]})
		}
	})
	topologies = objects.Kind[*kueue.Topology]{
		Step: "topology", Names: []string{"t1"}, Resource: topologyAPI, Finalized: true,
		New: func(string) *kueue.Topology {
			t := &kueue.Topology{}
			topologyLevels.Set(t, topologyLevels.Values[0])
			return t
		},
		Fields: []objects.Field[*kueue.Topology]{topologyLevels},
	}

	nodeCPU    = objects.Mutable("cpu=2|4|1|3", func(n *v1.Node, word string) { n.Status.Allocatable[v1.ResourceCPU] = quantity(word) })
	nodePods   = objects.Mutable("pods=1|2|110", func(n *v1.Node, word string) { n.Status.Allocatable[v1.ResourcePods] = quantity(word) })
	nodeRack   = objects.Label[*v1.Node]("rack=r1|r2|none", rackLabel)
	nodeZone   = objects.Label[*v1.Node]("zone=z1|z2|none", zoneLabel)
	nodePool   = objects.Label[*v1.Node]("pool=none|yes", poolLabel)
	nodeTaint  = objects.Mutable("taint=yes|no", func(n *v1.Node, word string) { n.Spec.Taints = taintsIf(word) })
	nodeCordon = objects.Mutable("cordon=yes|no", func(n *v1.Node, word string) { n.Spec.Unschedulable = word == yes })
	nodeReady  = objects.Mutable("ready=no|yes", func(n *v1.Node, word string) {
		status := map[string]v1.ConditionStatus{yes: v1.ConditionTrue, no: v1.ConditionFalse}[word]
		if len(n.Status.Conditions) == 0 || n.Status.Conditions[0].Status != status {
			n.Status.Conditions = []v1.NodeCondition{{Type: v1.NodeReady, Status: status, LastTransitionTime: metav1.Now()}}
		}
	})
	nodes = objects.Kind[*v1.Node]{
		Step: "node", Names: []string{"n1", "n2", "n3"}, Resource: nodeAPI,
		New: func(name string) *v1.Node {
			n := &v1.Node{
				ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{v1.LabelHostname: name, rackLabel: "r1", poolLabel: yes}},
				Status:     v1.NodeStatus{Allocatable: v1.ResourceList{v1.ResourceCPU: quantity("2"), v1.ResourcePods: quantity("110")}},
			}
			nodeReady.Set(n, yes)
			return n
		},
		Fields: []objects.Field[*v1.Node]{nodeCPU, nodePods, nodeRack, nodeZone, nodePool, nodeTaint, nodeCordon, nodeReady},
	}

	// A plain pod belongs to no workload, but takes room on its node. Once it is bound it stays there, and it cannot start again.
	podOn    = objects.Mutable("on=n1|n2|n3|none", func(p *v1.Pod, word string) { p.Spec.NodeName = unlessNone[string](word) })
	podCPU   = objects.Mutable("cpu=1|2|3", func(p *v1.Pod, word string) { requestsOf(&p.Spec)[v1.ResourceCPU] = quantity(word) })
	podPhase = objects.Mutable("phase=succeeded", func(p *v1.Pod, _ string) { p.Status.Phase = v1.PodSucceeded })
	pods     = objects.Kind[*v1.Pod]{
		Step: "pod", Names: []string{"p1", "p2"}, Resource: apiserver.Pods,
		New: func(string) *v1.Pod {
			p := &v1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: v1.NamespaceDefault}, Spec: podSpec("1"), Status: v1.PodStatus{Phase: v1.PodPending}}
			p.Spec.NodeName = "n1"
			return p
		},
		Fields: []objects.Field[*v1.Pod]{podOn, podCPU, podPhase},
		Conflicts: func(s *apiserver.Server, p *v1.Pod) bool {
			before, exists := s.Find(apiserver.Pods, "", p.Name).(*v1.Pod)
			return exists && (apiserver.Finished(before) || before.Spec.NodeName != "" && before.Spec.NodeName != p.Spec.NodeName)
		},
	}
)
