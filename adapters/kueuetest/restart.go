package kueuetest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"
	kueue "sigs.k8s.io/kueue/apis/kueue/v1beta2"
	schdcache "sigs.k8s.io/kueue/pkg/cache/scheduler"
	"sigs.k8s.io/kueue/pkg/resources"
	"sigs.k8s.io/kueue/pkg/util/tas"
	"sigs.k8s.io/kueue/pkg/workload"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
	"github.com/queueconform/queueconform/target"
)

// restartRule replaces Kueue after the last step. It compares what the two instances know, and then lets the new instance schedule.
// The symptom in a finding's id is an aspect, or admission, preemption or eviction, or a symptom of [settleRule].
var restartRule = target.Rule[*cluster]{RuleInfo: objects.RestartRule, AtEnd: whenAtRest((*cluster).checkRestart)}

// aspects are the kinds of thing that Kueue knows. A difference in one aspect often causes differences in the later aspects.
var aspects = []string{"flavor", "parent", "state", "admitted", "waiting", "usage", "cohort-quota", "cohort-usage", "nodes"}

type belief struct{ aspect, about string }

// beliefs maps each thing that an instance knows to its value.
type beliefs map[belief]string

func (c *cluster) checkRestart() target.Result {
	result := target.Result{Checks: 1}
	old, err := c.beliefs()
	if err == nil {
		c.journal.takeDecisions()
		err = c.start(startOptions{holdScheduler: true})
	}
	var fresh beliefs
	if err == nil {
		c.settle()
		fresh, err = c.beliefs()
	}
	if err != nil {
		return target.Result{Inconclusive: "Kueue could not be restarted: " + err.Error()}
	}
	// A new controller that evicts a workload changes the objects, and so explains any difference in beliefs.
	decisions := c.journal.takeDecisions()
	if result.Violation = c.checkSettled().Violation; len(decisions) == 0 && result.Violation == nil {
		if result.Violation = difference(old, fresh); result.Violation != nil {
			return result
		}
		c.pacer.beforeCycle.Release()
		c.settle()
		decisions, result.Violation = c.journal.takeDecisions(), c.checkSettled().Violation
	}
	if len(decisions) > 0 {
		result.Violation = &target.Violation{
			Symptom: []string{decisions[0].kind()}, About: decisions[0].workload, Want: "unaffected by a restart of Kueue", Got: "a new " + decisions[0].kind(),
			Details: "After a restart, with no object changed:\n" + describeDecisions(decisions[:min(len(decisions), 4)]),
		}
	}
	return result
}

func (d decision) kind() string {
	switch {
	case d.preempted:
		return "preemption"
	case d.reason != "":
		return "eviction"
	default:
		return "admission"
	}
}

func difference(old, fresh beliefs) *target.Violation {
	all := sets.KeySet(old).Union(sets.KeySet(fresh)).UnsortedList()
	slices.SortFunc(all, func(a, b belief) int {
		return cmp.Or(slices.Index(aspects, a.aspect)-slices.Index(aspects, b.aspect), cmp.Compare(a.about, b.about))
	})
	for _, b := range all {
		if old[b] != fresh[b] {
			return &target.Violation{
				Symptom: []string{b.aspect}, About: b.about,
				Want: cmp.Or(fresh[b], "none") + " (as after a restart)", Got: cmp.Or(old[b], "none"),
			}
		}
	}
	return nil
}

// beliefs reads what the scheduler would base its next decision on. That leaves out inactive ClusterQueues.
func (c *cluster) beliefs() (beliefs, error) {
	snapshot, err := c.cache.Snapshot(c.ctx)
	if err != nil {
		return nil, err
	}
	b := beliefs{}
	set := func(aspect, format, name, value string) { b[belief{aspect, fmt.Sprintf(format, name)}] = value }
	for name, flavor := range snapshot.ResourceFlavors {
		set("flavor", "the labels, taints and tolerations of %s", string(name), fmt.Sprint(flavor.Spec.NodeLabels, flavor.Spec.NodeTaints, flavor.Spec.Tolerations))
	}
	for reference, queue := range snapshot.ClusterQueues() {
		name := string(reference)
		set("state", "the state of %s", name, "active")
		set("admitted", "the workloads admitted to %s", name, strings.Join(sortedStrings(maps.Keys(queue.Workloads)), " "))
		set("usage", "the usage of %s", name, describeAmounts(queue.ResourceNode.Usage))
		for flavor, room := range queue.TASFlavors {
			set("nodes", "the room on the nodes of %s", string(flavor), describeRoom(room, c.server))
		}
		// Only the cohorts above an active ClusterQueue matter.
		for child, cohort := name, queue.Parent(); cohort != nil; child, cohort = string(cohort.Name), cohort.Parent() {
			set("parent", "the parent of %s", child, string(cohort.Name))
			set("cohort-quota", "the quota of %s", string(cohort.Name), describeAmounts(cohort.ResourceNode.SubtreeQuota))
			set("cohort-usage", "the usage of %s", string(cohort.Name), describeAmounts(cohort.ResourceNode.Usage))
		}
	}
	active, inadmissible := c.queues.Dump(), c.queues.DumpInadmissible()
	for name := range snapshot.ClusterQueues() {
		waiting := slices.Values(slices.Concat(active[name], inadmissible[name]))
		set("waiting", "the workloads waiting in %s", string(name), strings.Join(sortedStrings(waiting), " "))
	}
	return b, nil
}

func describeAmounts(amounts resources.FlavorResourceQuantities) string {
	var parts []string
	for fr, amount := range amounts {
		if text := fmt.Sprint(amount); text != "0" {
			parts = append(parts, fmt.Sprintf("%s %s of %s", text, map[bool]string{true: "millicores", false: string(fr.Resource)}[fr.Resource == v1.ResourceCPU], fr.Flavor))
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, ", ")
}

// describeRoom asks the scheduler's snapshot of a flavor how many quarters of each node are free.
func describeRoom(snapshot *schdcache.TASFlavorSnapshot, server *apiserver.Server) (text string) {
	// The snapshot knows a node by its name or, if the topology ends above the node, by its labels for all levels.
	addresses := [][]string{{v1.LabelHostname}, {rackLabel}}
	for _, topology := range apiserver.Stored[*kueue.Topology](server, topologyAPI) {
		levels := tas.Levels(topology)
		if !slices.Contains(levels, v1.LabelHostname) && !slices.Equal(levels, []string{rackLabel}) {
			addresses = append(addresses, levels)
		}
	}
	nodes := apiserver.Stored[*v1.Node](server, nodeAPI)
	for _, node := range nodes {
		quarter := resource.NewMilliQuantity(node.Status.Allocatable.Cpu().MilliValue()/4, resource.DecimalSI)
		for _, levels := range addresses {
			values := tas.LevelValues(levels, node.Labels)
			probe, free := probeOf(levels, values, *quarter), 0
			for ; free < 4*len(nodes) && snapshot.Fits(probe); probe[0].Count++ {
				free++
			}
			if free > 0 {
				text += fmt.Sprintf("%s: %s CPUs ", strings.Join(values, "/"), ptr.To(times(*quarter, int32(free))))
			}
		}
	}
	return strings.TrimSpace(text)
}

// probeOf returns the usage of one pod in a domain. It goes through a workload, because the types of usage differ between releases.
func probeOf(levels, values []string, cpu resource.Quantity) workload.TASFlavorUsage {
	podSet := newPodSet("main", "1")
	requestsOf(&podSet.Template.Spec)[v1.ResourceCPU] = cpu
	placed := &tas.TopologyAssignment{Levels: levels, Domains: []tas.TopologyDomainAssignment{{Values: values, Count: 1}}}
	w := &kueue.Workload{Spec: kueue.WorkloadSpec{PodSets: []kueue.PodSet{podSet}}}
	w.Status.Admission = &kueue.Admission{PodSetAssignments: []kueue.PodSetAssignment{{
		Name: podSet.Name, Count: &podSet.Count, ResourceUsage: requestsOf(&podSet.Template.Spec),
		Flavors: map[v1.ResourceName]kueue.ResourceFlavorReference{v1.ResourceCPU: "probe"}, TopologyAssignment: tas.V1Beta2From(placed),
	}}}
	return workload.NewInfo(w).TASUsage()["probe"]
}
