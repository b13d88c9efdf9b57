package shrink

import (
	"iter"
	"math"
	"slices"

	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// withFewerTurns drops all the turns of a batch, then its last ones, and then each one.
func withFewerTurns(t trace.Trace) iter.Seq[trace.Trace] {
	return func(yield func(trace.Trace) bool) {
		for i, step := range t.Steps {
			for _, fewer := range fewerOf(step.Turns) {
				step.Turns = fewer
				if !yield(replaced(t, i, step)) {
					return
				}
			}
		}
	}
}

func fewerOf(turns []trace.Turn) (variants [][]trace.Turn) {
	for i := range turns {
		variants = append(variants, turns[:i:i])
	}
	for i, turn := range turns {
		variants = append(variants, slices.Delete(slices.Clone(turns), i, i+1))
		if turn.Until != "" {
			variants = append(variants, slices.Replace(slices.Clone(turns), i, i+1, trace.Turn{Who: turn.Who}))
		}
	}
	return variants
}

// turnsCost weighs most a seed, which says nothing to a reader, and then each turn that is cut short.
func turnsCost(t trace.Trace) (cost int) {
	if t.Concurrent() && t.Schedule != 0 {
		return math.MaxInt
	}
	for _, step := range t.Steps {
		for _, turn := range step.Turns {
			cost++
			if turn.Until != "" {
				cost += 100
			}
		}
	}
	return cost
}

// dropIdleTurns takes them from each step that has been left to run alone. One that hands a pod back may still meet a waiting pop.
func dropIdleTurns(steps []trace.Step) {
	for i, step := range steps {
		if joined := step.Concurrent || i+1 < len(steps) && steps[i+1].Concurrent; !joined && !ops.Requeues(step) {
			steps[i].Turns = nil
		}
	}
}
