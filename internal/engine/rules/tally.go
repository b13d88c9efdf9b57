package rules

import (
	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// Tally counts what some traces reached.
type Tally struct {
	Traces, Steps int
	// Unexplored counts the concurrent steps that had too many orders to try.
	Unexplored int
	// Checked counts the checks of each rule that no condition of the model stands for.
	Checked    [count]int
	Conditions condition.Counts
	// Moves counts the pods seen to go from one place to another.
	Moves [trace.Bound + 1][trace.Bound + 1]int
}

// Add adds the counts of another tally.
func (t *Tally) Add(other *Tally) {
	t.Traces += other.Traces
	t.Steps += other.Steps
	t.Unexplored += other.Unexplored
	addAll(t.Checked[:], other.Checked[:])
	addAll(t.Conditions[:], other.Conditions[:])
	for from := range t.Moves {
		addAll(t.Moves[from][:], other.Moves[from][:])
	}
}

func addAll(sums, counts []int) {
	for i, n := range counts {
		sums[i] += n
	}
}

// Checks returns how often a rule had something to say.
func (t *Tally) Checks(r Rule) int {
	n := t.Checked[r]
	for c := range condition.All() {
		if c.Rule() == r.String() {
			n += t.Conditions[c]
		}
	}
	return n
}
