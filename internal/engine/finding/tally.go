package finding

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/internal/count"
)

// Tally counts what some traces reached.
type Tally struct {
	Traces, Steps int
	// EndedEarly counts the traces that a finding cut short.
	EndedEarly int
	// Shortfall says why a part of some trace could not be judged, if one could not.
	Shortfall string
	// Checked counts, by the name of their rule, the checks that no condition of the model stands for.
	Checked    map[string]int
	Conditions condition.Counts
	// Notes counts what an auditor says has happened.
	Notes map[string]int
	// Moves counts the pods seen to go from one place to another.
	Moves [count.Places][count.Places]int
}

// Add adds the counts of another tally.
func (t *Tally) Add(other *Tally) {
	t.Traces += other.Traces
	t.Steps += other.Steps
	t.EndedEarly += other.EndedEarly
	t.Shortfall = cmp.Or(t.Shortfall, other.Shortfall)
	if t.Checked == nil {
		t.Checked = map[string]int{}
	}
	for rule, n := range other.Checked {
		t.Checked[rule] += n
	}
	for note, n := range other.Notes {
		t.Note(note, n)
	}
	addAll(t.Conditions[:], other.Conditions[:])
	for from := range t.Moves {
		addAll(t.Moves[from][:], other.Moves[from][:])
	}
}

// Note counts an auditor's note some more times.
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
	for c := range condition.All() {
		if c.Rule() == rule {
			n += t.Conditions[c]
		}
	}
	return n
}
