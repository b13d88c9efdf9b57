package observation

import "github.com/queueconform/queueconform/target"

// SystemOutcome is what a whole system showed after a step, or at the end of its trace.
type SystemOutcome struct {
	// Reply is the system's answer to the step. It is nil for the check at the end of the trace.
	Reply   *Reply
	Pods    []target.PodState
	Results []RuleResult
}

// RuleResult is the result of checking one rule of a whole system.
type RuleResult struct {
	Rule string
	target.Result
}

// OfPods converts the states of a whole system's pods to the observation that expect lines are compared with.
func OfPods(pods []target.PodState) *Observation {
	var members []target.Member
	var published []Nominee
	for _, pod := range pods {
		members = append(members, target.Member{Name: pod.Name, Place: pod.Place, Node: pod.Node})
		if pod.Node != "" && !pod.Place.OnNode() {
			published = append(published, Nominee{pod.Name, pod.Node})
		}
	}
	return &Observation{Listing: NewListing(members, nil), Published: SortNominees(published)}
}
