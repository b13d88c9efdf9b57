package plugintest

import (
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/names"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/target"
)

// preemptionRule checks the requests that delete victims. The symptom in a finding's id is PLUGIN.wrong-pod or PLUGIN.repeated.
var preemptionRule = target.Rule[*cluster]{
	RuleInfo: target.RuleInfo{
		Name:     "cluster/preemption",
		Sentence: "Preemption deletes the pod that was chosen as the victim, and does not ask again while its request is under way.",
	},
	AfterStep: afterStep((*cluster).checkVictims),
	AtEnd:     atEnd((*cluster).checkVictims),
}

func (c *cluster) checkVictims() (int, *target.Violation) {
	var deletions []deletion
	var candidates []*v1.Pod
	c.journal.locked(func() { deletions, c.journal.deletions, candidates = c.journal.deletions, nil, c.journal.candidates })
	for _, deleted := range deletions {
		sameName := func(pod *v1.Pod) bool { return pod.Name == deleted.pod.Name && pod.Namespace == deleted.pod.Namespace }
		if slices.ContainsFunc(candidates, withUID(deleted.pod.UID)) || !slices.ContainsFunc(candidates, sameName) {
			continue
		}
		plugin := names.DefaultPreemption
		if !deleted.byKubernetes {
			plugin = c.suite.firstUnderTest()
		}
		return len(deletions), &target.Violation{
			Plugin: plugin, Symptom: []string{plugin, "wrong-pod"},
			About: deleted.pod.Name, Want: "left alone", Got: "deleted, although the victim was an earlier pod with the same name",
			Details: "Send the victim's UID as a precondition of the delete.\n",
		}
	}
	return len(deletions), c.repeatedEviction()
}

// repeatedEviction looks for a victim with more requests under way than there are pods that could have chosen it.
func (c *cluster) repeatedEviction() *target.Violation {
	preemptors := sets.New[types.UID]()
	for _, f := range c.failures() {
		if ptr.Deref(f.pod.Spec.Priority, 0) > 0 {
			preemptors.Insert(f.pod.UID)
		}
	}
	requests := map[string]int{}
	for _, r := range c.faults.Held() {
		if class := c.classOf(r); class != evictionWrite && class != disruptionWrite {
			continue
		}
		if requests[r.Name]++; len(preemptors) > 0 && requests[r.Name] > len(preemptors) {
			return &target.Violation{
				Plugin: names.DefaultPreemption, Symptom: []string{names.DefaultPreemption, "repeated"},
				About: r.Name, Want: "one eviction for each preemptor", Got: fmt.Sprint(requests[r.Name], " evictions under way at once"),
			}
		}
	}
	return nil
}
