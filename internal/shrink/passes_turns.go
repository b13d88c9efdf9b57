package shrink

import (
	"iter"
	"math"
	"slices"

	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// withFewerTurns simplifies the turns of a batch: it drops all of them, then a suffix, then a single turn or its "until".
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

func fewerOf(turns []trace.Turn) (candidates [][]trace.Turn) {
	for i := range turns {
		candidates = append(candidates, turns[:i:i])
	}
	for i, turn := range turns {
		candidates = append(candidates, slices.Delete(slices.Clone(turns), i, i+1))
		if turn.Until != "" {
			candidates = append(candidates, slices.Replace(slices.Clone(turns), i, i+1, trace.Turn{Who: turn.Who}))
		}
	}
	return candidates
}

// turnsCost measures how hard a trace's interleaving is to read. A schedule seed is worst, followed by turns with "until".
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

// dropUnusedTurns removes the turns of steps that run alone. A step that hands a pod back keeps them: it may race with a waiting pop.
func dropUnusedTurns(steps []trace.Step) {
	for i, step := range steps {
		if joined := step.Concurrent || i+1 < len(steps) && steps[i+1].Concurrent; !joined && !ops.Requeues(step) {
			steps[i].Turns = nil
		}
	}
}
