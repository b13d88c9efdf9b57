package check

import (
	"github.com/queueconform/queueconform/trace"
)

// This file holds what checks make and reports show: violations, frames and tallies.

// Violation is one breach of a rule.
type Violation struct {
	ID string
	// Trace ends with the step that broke the rule, which may be one of the final drain.
	Trace trace.Trace
	// About names the pod, gauge or call that Want and Got describe.
	About, Want, Got string
	// Plugin is the plugin that a whole system's rule blames, or "".
	Plugin string
	// Pods are those that the failure is about. A gauge names none.
	Pods []string
	// Step counts the steps up to the failure. All the steps of the final drain count as one.
	Step int
	// InDrain says that the failure came in the final drain or after it, and that Trace leaves the drain out.
	InDrain bool
	// OnBase is what a base made of the same trace, in a run that has one.
	OnBase OnBase
	// Where is the innermost function of the target in which it crashed, hung or leaked a goroutine, such as "Queue.Add".
	Where string
	// Line is the file and line of a panic in that function. Unlike Where, it can be compared only within one build.
	Line string
	// Details is a diff, a stack, or what the target logged.
	Details string
	// Evidence holds files that show the fault without the suite, by their names.
	Evidence map[string]string
	// OnlyReading says that only a gauge or a record is wrong, so that the trace goes on.
	OnlyReading bool
	// Facts say what the trace is made of. A crash has none, since Where identifies it.
	Facts Facts
}

// Nowhere is the Where of a crash whose stack shows no function of the target, as after os.Exit.
const Nowhere = "unknown"

// Message says what is wrong, in one line.
func (v Violation) Message() string { return v.About + ": want " + v.Want + ", got " + v.Got }

// Result is what came of one trace.
type Result struct {
	// Skipped says why the target could not run the trace.
	Skipped    string
	Violations []Violation
	// Idle holds the index of each step that did nothing, and Late of each that ran after the one that it was to run beside.
	Idle, Late []int
	Frames     []Frame
	Tally      Tally `json:",omitzero"`
	// Digests has an entry for every failure, if the run was asked to compare. Violations has only the first with each id.
	Digests []Digest
	// EndedAt is the Step of the failure that ended the trace early, or 0. It is negative if the process died at a step that is not known.
	EndedAt int
	// BaseOnly holds the ids of the failures that a base has on this trace, and the target lacks.
	BaseOnly []string
	// Abandoned says that the target is still stuck, so the process should run nothing more.
	Abandoned bool
}

// Find returns the violation with an id, or nil.
func (r *Result) Find(id string) *Violation {
	for i := range r.Violations {
		if r.Violations[i].ID == id {
			return &r.Violations[i]
		}
	}
	return nil
}
