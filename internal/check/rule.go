// Package check judges what a target showed against the model. It calls no
// target, so a table can test it.
//
// A [Rule] is a value. A [Judge] follows one trace: it moves the model with each
// step, and at each moment asks the rules that have a function for it. A rule
// objects with [Pass.Report], which makes the finding's id. Each family of rules
// has a file, such as gauge.go.
package check

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/trace"
)

// Rule is one thing that a conforming queue does, and the check that it does it.
type Rule struct {
	// Name and Symptoms make up the ids of findings, which users store.
	Name     string
	Sentence string
	// Symptoms are the ways to break the rule. One with none names its own.
	Symptoms []string
	// Needs are the capabilities without which the rule is skipped.
	Needs capability.Set
	// Invariant says that the rule, as far as package invariants can tell, holds for any sound queue.
	Invariant bool
	// AnyTarget says that the rule holds for a whole system too.
	AnyTarget bool

	// The moments of a step, in order. The first objection at any of them ends
	// the trace, since the model and the target have then parted ways.

	// Call judges the answer to a call, before the model takes the step.
	Call func(*Pass, observation.Reply)
	// Pop judges a pop that has returned.
	Pop func(*Pass, Popped)
	// Pod judges a pod that the listing does not show as the model has it. Just one rule objects to each.
	Pod func(*Pass, *Misplacement)
	// State judges the queue at rest, once every pod is in its place.
	State func(*Pass)
	// Precedence orders the rules that object to the same state.
	Precedence Precedence

	// Gauge returns a check of metrics or records, which may remember its last readings.
	// The trace goes on after it objects, so that a wrong gauge hides nothing.
	Gauge func() func(*Pass)

	// Batch judges steps that ran at once, Expect a claim of an expect line, and End the end of the trace.
	Batch  func(*Pass, Explanation)
	Expect func(*Pass, trace.Expectation)
	End    func(*Pass, *observation.Ending)
	// Harmless says that a breach keeps no later step from being judged.
	Harmless bool
	// OmitsDrain leaves the final drain out of a finding's trace.
	OmitsDrain bool
	// TooFew, if set, makes a run inconclusive that has checked the rule less than once in ten traces. It says what to do.
	TooFew string
	// ByMetric says that a failure shows some steps after its cause. So the metric's name tells bugs apart, and the last step does not.
	ByMetric bool

	index int
}

// Precedence says how early a rule is asked: one whose breach leads to others comes first.
type Precedence int8

// The precedences. Most rules have neither.
const (
	Cause       Precedence = -1
	Consequence Precedence = 1
)

// Of returns the built-in rule of a finding's id, or the built-in rule of that name, or nil.
func Of(id string) *Rule { return builtIn.Of(id) }

// Within reports whether the rule is checked where the invariants alone hold, or the whole contract, and what it then needs.
func (r *Rule) Within(invariants bool) (needs capability.Set, checked bool) {
	if invariants && r.Pop != nil {
		return 0, r.Invariant // The invariants can judge a pop with no listing.
	}
	return r.Needs, r.Invariant || !invariants
}

// Located reports whether the rule's failures are told apart by the function in which they happened, and not by their traces.
func (r *Rule) Located() bool { return r == Panic || r == Hang || r == Leak || r == DataRace }

// EndsTrace reports whether a violation keeps the rest of its trace from being judged.
func EndsTrace(v Violation) bool {
	rule := Of(v.ID)
	return !v.OnlyReading && (rule == nil || !rule.Harmless)
}

func (r *Rule) allows(symptom string) bool {
	return len(r.Symptoms) == 0 || slices.Contains(r.Symptoms, symptom)
}

// ID returns the id of a finding. It panics on a symptom that is not the rule's.
func (r *Rule) ID(symptom string) string {
	if !r.allows(symptom) {
		panic("rule " + r.Name + " has no symptom " + symptom)
	}
	return r.Name + ":" + symptom
}
