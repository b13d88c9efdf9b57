package generate

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/trace"
)

// writeBatch ends a trace with a few steps that run at once.
func (w *writer) writeBatch() {
	// With nothing left to pop, a pop contends for whatever the other steps release.
	for pop, empty := (trace.Step{Op: trace.Pop}), w.oneIn(2); empty && w.model.Applies(pop); {
		w.take(pop)
		if w.oneIn(2) {
			w.take(w.choose(happensAround))
		}
	}
	var batch []trace.Step
	add := func(step trace.Step) {
		if !slices.ContainsFunc(batch, func(s trace.Step) bool { return !driver.CanOverlap(s, step) }) {
			step.Concurrent = len(batch) > 0
			batch = append(batch, step)
		}
	}
	for range pick(w.dice, 1, 2, 2, 3) {
		step := w.choose(func(s *trace.Step) bool { return driver.CanOverlap(*s, trace.Step{Op: trace.Event}) })
		if step.Op == trace.Advance {
			// Timers tend to fire on whole seconds.
			step.Duration = (w.model.Now() + step.Duration + time.Second).Truncate(time.Second) - w.model.Now()
		}
		add(step)
	}
	// The scheduling loop is nearly always popping.
	if pop := (trace.Step{Op: trace.Pop, Wait: true}); !w.oneIn(4) && w.model.Applies(pop) {
		add(trace.Step{Op: trace.Pop})
	}
	if w.oneIn(8) {
		add(trace.Step{Op: trace.Close})
	}
	w.steps = append(w.steps, batch...)
}
