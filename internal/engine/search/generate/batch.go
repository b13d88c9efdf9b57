package generate

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/trace"
)

// writeBatch ends a trace with a few steps that run at once.
func (w *writer) writeBatch() {
	// With nothing left to pop, a pop contends for whatever the other steps release.
	pop, emptied := trace.Step{Op: trace.Pop}, w.OneIn(2) && !w.without.Has(trace.Pop)
	for emptied && w.Model.Applies(pop) && w.take(pop) {
		if w.OneIn(2) {
			w.letSomethingHappen()
		}
	}
	var batch []trace.Step
	add := func(step trace.Step) {
		if !w.without.Has(step.Op) && !slices.ContainsFunc(batch, func(s trace.Step) bool { return !kinds.CanOverlap(s, step, false) }) {
			step.Concurrent = len(batch) > 0
			batch = append(batch, step)
		}
	}
	for range kinds.Pick(w.Dice, 1, 2, 2, 3) {
		step, ok := w.choose(func(s *trace.Step) bool { return kinds.Of(s.Op).Overlap != kinds.Alone })
		if !ok {
			break
		}
		if step.Op == trace.Advance {
			// Timers tend to fire on whole seconds.
			step.Duration = (w.Model.Now() + step.Duration + time.Second).Truncate(time.Second) - w.Model.Now()
		}
		add(step)
	}
	// The scheduling loop is nearly always popping.
	if !w.OneIn(4) && w.Model.Applies(trace.Step{Op: trace.Pop, Wait: true}) {
		add(pop)
	}
	if w.OneIn(8) {
		add(trace.Step{Op: trace.Close})
	}
	w.steps = append(w.steps, batch...)
}

func (w *writer) schedule() uint64 { return uint64(1 + w.IntN(1<<20)) }
