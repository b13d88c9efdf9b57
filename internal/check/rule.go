// Package check compares what a target showed with the model, and describes the violations. It never calls a target.
//
// A [Checker] follows one trace: it moves the model with each step, and runs the check functions of each [Rule].
// The files rules_*.go define the built-in rules. A [Pattern] recognizes the violations of a known bug.
package check

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// Rule is one thing that a conforming target must do, with the functions that check it.
type Rule struct {
	// Name and one of Symptoms make up a finding's id. Users store ids, so neither may change. Sentence is shown in reports.
	Name     string
	Sentence string
	// Symptoms are the ways in which the rule can be broken. A rule with an empty list may use any symptom.
	Symptoms []string
	// Needs holds the capabilities without which the rule is skipped.
	Needs capability.Set
	// invariant is true if the rule is also checked against the invariants model.
	invariant bool
	// anyTarget is true if the rule also applies to a whole system.
	anyTarget bool

	// The next four functions run in this order after each step. Their first violation ends the trace.

	// checkCall checks the reply to a call, before the model takes the step.
	checkCall func(*pass, observation.Reply)
	// checkPop checks a pop that has returned.
	checkPop func(*pass, popResult)
	// checkPod is given a pod that is listed in the wrong place. Exactly one rule must report each such pod.
	checkPod func(*pass, *misplacement)
	// checkState checks the queue at rest, if every pod is in the right place.
	checkState func(*pass)
	// precedence decides which violation is reported if several rules are broken at once.
	precedence precedence

	// newGaugeCheck returns a check of metrics or records for one queue, which may remember earlier readings.
	// Its violations do not end the trace, so that a wrong gauge cannot hide a worse bug.
	newGaugeCheck func() func(*pass)

	// checkBatch checks a batch, checkExpect checks one claim of an expect line, and checkEnd checks how the trace ended.
	checkBatch  func(*pass, orderSearch)
	checkExpect func(*pass, trace.Expectation)
	checkEnd    func(*pass, *observation.Ending)
	// nonFatal is true if a violation of the rule does not keep later steps from being checked.
	nonFatal bool
	// OmitsDrain is true if the trace of a violation should not include the steps of the drain.
	OmitsDrain bool
	// Feature, if set, is a feature gate that a rule of a whole system needs.
	Feature trace.Feature
	// ByMetric is true if a violation can show several steps after its cause. Bugs are then told apart by metric, not by last step.
	ByMetric bool

	index int
}

// precedence orders the rules. A rule whose violation tends to break other rules too is checked first.
type precedence int8

// Most rules have the precedence 0, between these two values.
const (
	checkedFirst precedence = -1
	checkedLast  precedence = 1
)

// Of returns the built-in rule for a finding id or a rule name, or nil.
func Of(id string) *Rule { return builtIn.Of(id) }

// NeedsIn returns the capabilities that the rule needs, and whether it is checked at all, in a run with or without --invariants.
func (r *Rule) NeedsIn(invariants bool) (needs capability.Set, checked bool) {
	if invariants && r.checkPop != nil {
		return 0, r.invariant // The invariants model can check a pop without a listing.
	}
	return r.Needs, r.invariant || !invariants
}

// Located reports whether the rule's violations are told apart by the function in which they happened, and not by facts.
func (r *Rule) Located() bool { return r == Panic || r == Hang || r == leakRule || r == DataRace }

// EndsTrace reports whether a violation keeps the rest of its trace from being checked.
func EndsTrace(v Violation) bool {
	rule := Of(v.ID)
	return !v.OnlyReading && (rule == nil || !rule.nonFatal)
}

func (r *Rule) allows(symptom string) bool {
	return len(r.Symptoms) == 0 || slices.Contains(r.Symptoms, symptom)
}

// ID returns the finding id for one of the rule's symptoms. It panics if the rule has no such symptom.
func (r *Rule) ID(symptom string) string {
	if !r.allows(symptom) {
		panic("rule " + r.Name + " has no symptom " + symptom)
	}
	return r.Name + ":" + symptom
}
