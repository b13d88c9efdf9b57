package kueuetest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// capacityRule checks each admission as Kueue writes it. The symptom in a finding's id is quota, node, closed-queue,
// wrong-requests or admission-lost.
var capacityRule = target.Rule[*cluster]{
	RuleInfo:  objects.CapacityRule,
	AfterStep: afterStep((*cluster).takeCapacityResult),
	AtEnd:     afterStep((*cluster).takeCapacityResult),
}

func (c *cluster) takeCapacityResult() (result target.Result) {
	j := &c.journal
	j.locked(func() { result.Checks, result.Violation, j.capacityChecks = j.capacityChecks, j.overCapacity, 0 })
	return result
}

// checkCapacity checks one write to a workload, which the server has just stored. If outdated is set, Kueue may not have seen the
// latest quotas and nodes.
func checkCapacity(s *apiserver.Server, before, w *kueue.Workload, outdated bool) (checks int, v *target.Violation) {
	isNew := !holdsQuota(before)
	switch {
	case !isNew && !workload.HasQuotaReservation(w) && !workload.IsEvicted(before):
		return 1, &target.Violation{
			Symptom: []string{"admission-lost"}, About: w.Name, Want: "admitted until it is evicted", Got: "no quota, although its job was never told to stop",
		}
	case !holdsQuota(w) || !isNew && equality.Semantic.DeepEqual(before.Status.Admission, w.Status.Admission):
		return 0, nil
	case isNew:
		if v = checkRequests(w); v == nil && !outdated {
			v = checkQuota(s, w)
		}
	}
	if v == nil && !outdated {
		v = checkDomains(s, before, w)
	}
	return 1, v
}

// checkRequests looks for an admission that reserves less than its workload requests.
func checkRequests(w *kueue.Workload) *target.Violation {
	for i, assignment := range w.Status.Admission.PodSetAssignments {
		podSet := w.Spec.PodSets[i]
		count := max(*assignment.Count, ptr.Deref(podSet.MinCount, podSet.Count)-donePods(w, i))
		for _, name := range slices.Sorted(maps.Keys(requestsOf(&podSet.Template.Spec))) {
			needed, given := times(requestOf(w, i, name), count), assignment.ResourceUsage[name]
			if assignment.Flavors[name] == "" {
				given = resource.Quantity{} // Usage with no flavor counts against no quota.
			}
			if exceeds(needed, given) {
				return &target.Violation{
					Symptom: []string{"wrong-requests"}, About: fmt.Sprintf("the %s reserved for %s", name, w.Name), Want: needed.String(), Got: given.String(),
				}
			}
		}
	}
	return nil
}

func checkQuota(s *apiserver.Server, w *kueue.Workload) *target.Violation {
	name := string(w.Status.Admission.ClusterQueue)
	queue, exists := s.Find(clusterQueueAPI, "", name).(*kueue.ClusterQueue)
	n := quotaTreeOf(s).queues[name]
	if !exists || queue.DeletionTimestamp != nil || isStopped(queue.Spec.StopPolicy) || n.root() == nil {
		return &target.Violation{
			Symptom: []string{"closed-queue"}, About: w.Name, Want: "waiting", Got: "admitted to " + name + ", which is deleted, stopped, or in a cycle of cohorts",
		}
	}
	own := usage{}
	own.add(w)
	for _, fr := range own.keys() {
		over, limit := n.overdrawn(fr)
		if !n.lists(fr) {
			over, limit = n, resource.Quantity{}
		}
		if over != nil && exceeds(own[fr], resource.Quantity{}) {
			drawn := over.drawn(fr)
			return &target.Violation{
				Symptom: []string{"quota"}, About: fmt.Sprintf("the %s in use in the %s %s, once %s is admitted", fr, over.kind, over.name, w.Name),
				Want: "at most " + limit.String(), Got: drawn.String(),
			}
		}
	}
	return nil
}

func isStopped(policy *kueue.StopPolicy) bool { return ptr.Deref(policy, kueue.None) != kueue.None }

// domain is a node, or a set of nodes such as a rack, given by the values of some labels.
type domain struct{ labels, values []string }

// checkDomains checks each topology domain in which a write has placed more pods of a workload.
func checkDomains(s *apiserver.Server, before, w *kueue.Workload) *target.Violation {
	for _, assignment := range w.Status.Admission.PodSetAssignments {
		for placed := range domainsOf(assignment) {
			d := domain{assignment.TopologyAssignment.Levels, placed.Values}
			for _, name := range append(slices.Sorted(maps.Keys(assignment.Flavors)), v1.ResourcePods) {
				if !exceeds(d.usedBy(w, name), d.usedBy(before, name)) {
					continue
				}
				if room, used := d.roomAndUse(s, name); exceeds(used, room) {
					return &target.Violation{
						Symptom: []string{"node"}, About: fmt.Sprintf("the %s in use on %s, once %s is placed there", name, strings.Join(d.values, "/"), w.Name),
						Want: "at most " + room.String(), Got: used.String(),
					}
				}
			}
		}
	}
	return nil
}

func (d domain) usedBy(w *kueue.Workload, name v1.ResourceName) (used resource.Quantity) {
	if !holdsQuota(w) {
		return used
	}
	for i, assignment := range w.Status.Admission.PodSetAssignments {
		for placed := range domainsOf(assignment) {
			if slices.Equal(placed.Values, d.values) {
				// Nothing says which pods are done, so assume that they were all here.
				used = plus(used, times(requestOf(w, i, name), max(placed.Count-(*assignment.Count-runningPods(w, i)), 0)))
			}
		}
	}
	return used
}

func (d domain) roomAndUse(s *apiserver.Server, name v1.ResourceName) (room, used resource.Quantity) {
	for _, node := range apiserver.Stored[*v1.Node](s, nodeAPI) {
		if !slices.EqualFunc(d.labels, d.values, func(label, value string) bool { return node.Labels[label] == value }) {
			continue
		}
		free := node.Status.Allocatable[name]
		for _, pod := range apiserver.Stored[*v1.Pod](s, apiserver.Pods) {
			if pod.Spec.NodeName == node.Name && !apiserver.Finished(pod) {
				free = excess(free, podRequest(&pod.Spec, name))
			}
		}
		room, used = plus(room, node.Status.Allocatable[name]), plus(used, excess(node.Status.Allocatable[name], free))
	}
	for _, w := range workloadsOf(s) {
		used = plus(used, d.usedBy(w, name))
	}
	return room, used
}
