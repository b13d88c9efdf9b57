package check

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/contract"
)

// Tally counts what some traces have covered.
type Tally struct {
	Traces, Steps int
	// EndedEarly counts the traces that a violation cut short.
	EndedEarly int
	// Unchecked is the reason why a part of some trace could not be checked, or "".
	Unchecked string
	// Checked counts checks by rule name. It leaves out the checks that Conditions counts; [Tally.Checks] returns the sum.
	Checked    map[string]int
	Conditions contract.ConditionCounts
	// Notes counts the notes from the rules of a whole system, such as "refused by NodePorts".
	Notes map[string]int
	// Moves[from][to] counts how often a pod was seen to move between two places.
	Moves [contract.NumPlaces][contract.NumPlaces]int
}

// Add adds the counts of another tally.
func (t *Tally) Add(other *Tally) {
	t.Traces += other.Traces
	t.Steps += other.Steps
	t.EndedEarly += other.EndedEarly
	t.Unchecked = cmp.Or(t.Unchecked, other.Unchecked)
	for rule, n := range other.Checked {
		t.addChecks(rule, n)
	}
	for note, n := range other.Notes {
		t.addNote(note, n)
	}
	addAll(t.Conditions[:], other.Conditions[:])
	for from := range t.Moves {
		addAll(t.Moves[from][:], other.Moves[from][:])
	}
}

// addChecks adds n to the number of checks of a rule.
func (t *Tally) addChecks(rule string, n int) {
	if n == 0 {
		return
	}
	if t.Checked == nil {
		t.Checked = make(map[string]int, len(builtIn)/2)
	}
	t.Checked[rule] += n
}

// addNote adds to the count of a note.
func (t *Tally) addNote(note string, times int) {
	if t.Notes == nil {
		t.Notes = map[string]int{}
	}
	t.Notes[note] += times
}

func addAll(sums, counts []int) {
	for i, n := range counts {
		sums[i] += n
	}
}

// Checks returns how often a rule was checked.
func (t *Tally) Checks(rule string) int {
	n := t.Checked[rule]
	for c := range contract.Conditions() {
		if c.Rule() == rule {
			n += t.Conditions[c]
		}
	}
	return n
}
