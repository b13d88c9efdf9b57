package kueuetest

import (
	"strconv"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// priorities gives the first value of each WorkloadPriorityClass that exists when a trace starts.
var priorities = map[string]int32{"low": 0, "mid": 10, "high": 20}

// number parses a word that a field declares, so it cannot fail.
func number(word string) int32 {
	n, _ := strconv.ParseInt(word, 10, 32)
	return int32(n)
}

func newPodSet(name kueue.PodSetReference, cpu string) kueue.PodSet {
	return kueue.PodSet{Name: name, Count: 1, Template: v1.PodTemplateSpec{Spec: podSpec(cpu)}}
}

func podSpec(cpu string) v1.PodSpec {
	return v1.PodSpec{Containers: []v1.Container{{
		Name: "main", Image: "pause", Resources: v1.ResourceRequirements{Requests: v1.ResourceList{v1.ResourceCPU: quantity(cpu)}},
	}}}
}

func mainSpec(w *kueue.Workload) *v1.PodSpec { return &w.Spec.PodSets[0].Template.Spec }

// requestsOf returns what one pod requests. The pods of steps have a single container.
func requestsOf(spec *v1.PodSpec) v1.ResourceList { return spec.Containers[0].Resources.Requests }

// priorityField names a WorkloadPriorityClass. [resolvePriority] then copies the class's value.
func priorityField(spec string) objects.Field[*kueue.Workload] {
	return objects.Mutable(spec, func(w *kueue.Workload, word string) {
		w.Spec.PriorityClassRef = kueue.NewWorkloadPriorityClassRef(word)
	})
}

var (
	workloadQueue  = objects.Mutable("queue=l1|l2|l3", func(w *kueue.Workload, word string) { w.Spec.QueueName = kueue.LocalQueueName(word) })
	workloadCPU    = objects.Mutable("cpu=1|2|3|4", func(w *kueue.Workload, word string) { requestsOf(mainSpec(w))[v1.ResourceCPU] = quantity(word) })
	workloadMemory = objects.Mutable("memory=1|2|3", func(w *kueue.Workload, word string) { requestsOf(mainSpec(w))[v1.ResourceMemory] = quantity(word) })
	workloadPods   = objects.Mutable("pods=2|3|1", func(w *kueue.Workload, word string) { w.Spec.PodSets[0].Count = number(word) })
	workloadMin    = objects.Immutable("min=1|2", func(w *kueue.Workload, word string) { w.Spec.PodSets[0].MinCount = ptr.To(number(word)) })
	workloadLeader = objects.Immutable("leader-cpu=1|2", func(w *kueue.Workload, word string) {
		w.Spec.PodSets = append(w.Spec.PodSets, newPodSet("leader", word))
	})
	workloadPriority  = priorityField("priority=high|mid|low")
	workloadTolerates = objects.Mutable("tolerates=yes|no", func(w *kueue.Workload, word string) { mainSpec(w).Tolerations = tolerationsIf(word) })
	workloadZone      = objects.Mutable("zone=z1|z2", func(w *kueue.Workload, word string) { mainSpec(w).NodeSelector = map[string]string{zoneLabel: word} })
	workloadWithin    = objects.Immutable("within=node|rack|rack-if-possible", func(w *kueue.Workload, word string) {
		w.Spec.PodSets[0].TopologyRequest = map[string]*kueue.PodSetTopologyRequest{
			"node": {Required: ptr.To(v1.LabelHostname)}, "rack": {Required: ptr.To(rackLabel)}, "rack-if-possible": {Preferred: ptr.To(rackLabel)},
		}[word]
	})
	workloadActive = objects.Mutable("active=no|yes", func(w *kueue.Workload, word string) { w.Spec.Active = ptr.To(word == yes) })

	workloads = objects.Kind[*kueue.Workload]{
		Step: "workload", Names: []string{"a", "b", "c", "d", "e", "f"}, Resource: workloadAPI, Complete: resolvePriority,
		New: func(string) *kueue.Workload {
			return &kueue.Workload{
				ObjectMeta: metav1.ObjectMeta{Namespace: v1.NamespaceDefault},
				Spec: kueue.WorkloadSpec{
					QueueName: "l1", PriorityClassRef: kueue.NewWorkloadPriorityClassRef("low"), PodSets: []kueue.PodSet{newPodSet("main", "1")},
				},
			}
		},
		Fields: []objects.Field[*kueue.Workload]{
			workloadQueue, workloadCPU.Also(huge...), workloadMemory, workloadPods, workloadMin, workloadLeader, workloadPriority,
			workloadTolerates, workloadZone, workloadWithin, workloadActive,
		},
	}

	priorityValue   = objects.Mutable("value=0|10|20", func(c *kueue.WorkloadPriorityClass, word string) { c.Value = number(word) })
	priorityClasses = objects.Kind[*kueue.WorkloadPriorityClass]{
		Step: "priority-class", Names: []string{"low", "mid", "high"}, Resource: priorityClassAPI,
		New: func(name string) *kueue.WorkloadPriorityClass {
			return &kueue.WorkloadPriorityClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Value: priorities[name]}
		},
		Fields:    []objects.Field[*kueue.WorkloadPriorityClass]{priorityValue},
		Protected: func(*apiserver.Server, *kueue.WorkloadPriorityClass) bool { return true },
	}
)
