package check

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/contract"
)

// Tally counts what some traces reached.
type Tally struct {
	Traces, Steps int
	// EndedEarly counts the traces that a finding cut short.
	EndedEarly int
	// Unchecked says why a part of some trace could not be judged, if one could not.
	Unchecked string
	// Checked counts, by the name of their rule, the checks that no condition of the model stands for.
	Checked    map[string]int
	Conditions contract.ConditionCounts
	// Notes counts what the rules of a whole system say has happened.
	Notes map[string]int
	// Moves counts the pods seen to go from one place to another.
	Moves [contract.NumPlaces][contract.NumPlaces]int
}

// Add adds the counts of another tally.
func (t *Tally) Add(other *Tally) {
	t.Traces += other.Traces
	t.Steps += other.Steps
	t.EndedEarly += other.EndedEarly
	t.Unchecked = cmp.Or(t.Unchecked, other.Unchecked)
	for rule, n := range other.Checked {
		t.AddChecks(rule, n)
	}
	for note, n := range other.Notes {
		t.Note(note, n)
	}
	addAll(t.Conditions[:], other.Conditions[:])
	for from := range t.Moves {
		addAll(t.Moves[from][:], other.Moves[from][:])
	}
}

// AddChecks counts some more checks of a rule.
func (t *Tally) AddChecks(rule string, n int) {
	if n == 0 {
		return
	}
	if t.Checked == nil {
		t.Checked = make(map[string]int, len(builtIn)/2)
	}
	t.Checked[rule] += n
}

// Note counts a note some more times.
func (t *Tally) Note(note string, times int) {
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

// Checks returns how often a rule had something to say.
func (t *Tally) Checks(rule string) int {
	n := t.Checked[rule]
	for c := range contract.Conditions() {
		if c.Rule() == rule {
			n += t.Conditions[c]
		}
	}
	return n
}
