package kueuetest

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/util/tas"
	"sigs.k8s.io/kueue/pkg/workload"
)

// This file works out from the API objects what the admitted workloads use. It uses quantities, which cannot overflow.

// flavorResource names one quota of a ClusterQueue or a Cohort.
type flavorResource struct {
	flavor   kueue.ResourceFlavorReference
	resource v1.ResourceName
}

func (fr flavorResource) String() string { return string(fr.resource) + " of " + string(fr.flavor) }

type usage map[flavorResource]resource.Quantity

func (u usage) add(w *kueue.Workload) {
	for i, assignment := range w.Status.Admission.PodSetAssignments {
		for name, flavor := range assignment.Flavors {
			fr := flavorResource{flavor, name}
			u[fr] = plus(u[fr], times(requestOf(w, i, name), runningPods(w, i)))
		}
	}
}

// holdsQuota reports whether a workload counts against a quota. Kueue frees the quota of a deactivated workload at once.
func holdsQuota(w *kueue.Workload) bool {
	return workload.HasQuotaReservation(w) && !workload.IsFinished(w) && workload.IsActive(w)
}

// requestOf returns how much of a resource one pod of a pod set takes.
func requestOf(w *kueue.Workload, podSet int, name v1.ResourceName) resource.Quantity {
	return podRequest(&w.Spec.PodSets[podSet].Template.Spec, name)
}

func podRequest(spec *v1.PodSpec, name v1.ResourceName) resource.Quantity {
	if name == v1.ResourcePods {
		return quantity("1")
	}
	return requestsOf(spec)[name]
}

func donePods(w *kueue.Workload, podSet int) int32 {
	if i := slices.IndexFunc(w.Status.ReclaimablePods, func(done kueue.ReclaimablePod) bool { return done.Name == w.Spec.PodSets[podSet].Name }); i >= 0 {
		return w.Status.ReclaimablePods[i].Count
	}
	return 0
}

// runningPods returns the number of pods of an admitted pod set that need quota.
func runningPods(w *kueue.Workload, podSet int) int32 {
	return min(*w.Status.Admission.PodSetAssignments[podSet].Count, w.Spec.PodSets[podSet].Count-donePods(w, podSet))
}

// domainsOf yields the topology domains of an assignment, such as its nodes, each with its number of pods.
func domainsOf(assignment kueue.PodSetAssignment) iter.Seq[tas.TopologyDomainAssignment] {
	if assignment.TopologyAssignment == nil {
		return slices.Values([]tas.TopologyDomainAssignment(nil))
	}
	return tas.InternalSeqFrom(assignment.TopologyAssignment)
}

func plus(a, b resource.Quantity) resource.Quantity {
	a = a.DeepCopy()
	a.Add(b)
	return a
}

// excess returns by how much a is larger than b, or zero.
func excess(a, b resource.Quantity) resource.Quantity {
	if a = a.DeepCopy(); a.Cmp(b.DeepCopy()) <= 0 {
		return resource.Quantity{}
	}
	a.Sub(b)
	return a
}

func exceeds(a, b resource.Quantity) bool {
	over := excess(a, b)
	return !over.IsZero()
}

func times(q resource.Quantity, n int32) resource.Quantity {
	q = q.DeepCopy()
	q.Mul(int64(n))
	return q
}

func (u usage) keys() []flavorResource {
	return slices.SortedFunc(maps.Keys(u), func(a, b flavorResource) int {
		return cmp.Or(cmp.Compare(a.flavor, b.flavor), cmp.Compare(a.resource, b.resource))
	})
}
