package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// writer writes the steps of one trace.
type writer struct {
	ops.DrawContext
	mix
	// draft is the step last drawn.
	draft   ops.Draft
	steps   []trace.Step
	without capability.Without
	info    capability.Info
}

func (w *writer) write(n int) {
	w.steps = slices.Grow(w.steps, n)
	for len(w.steps) < n {
		step, ok := w.choose(w.allowed)
		if !ok {
			return
		}
		w.take(step)
		switch {
		case step.Op == trace.Do:
			w.reconfigure()
		case step.Op == trace.Pop && w.OneIn(12):
			w.repeatLap()
		case w.Can.Has(capability.Watch) && w.playCluster(step):
		case step.SetsPriority && w.OneIn(24):
			w.ramp(step)
		case w.crowded && w.OneIn(2):
			w.sweep(step)
		}
	}
}

// take adds a step to the trace, and plays it on the model.
func (w *writer) take(step trace.Step) {
	played := step
	played.Wait = step.Wait || step.Concurrent && step.Op == trace.Pop
	w.Model.Play(played)
	w.steps = append(w.steps, step)
	if step.Op == trace.Do {
		w.LastWords = step.Words
	}
}

// allowed keeps a pod from being handed back to a waiting pop unless
// concurrency is on, since those two calls race.
func (w *writer) allowed(step *trace.Step) bool {
	return ops.Of(step.Op).Requeues == nil || !w.Model.Popping() || w.Can.Has(capability.Concurrency)
}

// sweep does to the other pods what a step did to one, so that several meet in one place.
func (w *writer) sweep(first trace.Step) {
	if !ops.Of(first.Op).Draw.Sweeps {
		return
	}
	for focus := range w.Pods {
		if first.Op == trace.Pop && w.OneIn(2) {
			// Pods that move in lockstep would all have seen the same.
			w.letSomethingHappen()
		}
		if w.draft.Draw(first.Op, w.PodName(focus)) && w.allowed(&w.draft.Step) {
			w.take(w.draft.Step)
		}
	}
}

// reconfigure follows one of the target's own steps with more, before the pods have moved on.
func (w *writer) reconfigure() {
	for w.OneIn(2) {
		step, ok := w.choose(func(s *trace.Step) bool { return s.Op == trace.Do })
		if !ok {
			return
		}
		w.take(step)
	}
}

// letSomethingHappen takes a step that is about no pod in particular.
func (w *writer) letSomethingHappen() {
	step, ok := w.choose(func(s *trace.Step) bool { return s.Op == trace.Event || s.Op == trace.Advance })
	if ok {
		w.take(step)
	}
}

// repeatLap repeats the steps since the pop before the last one, so that whatever accumulates has time to.
func (w *writer) repeatLap() {
	const longestLap = 5
	for length := 2; length <= longestLap && length < len(w.steps); length++ {
		if w.steps[len(w.steps)-1-length].Op != trace.Pop {
			continue
		}
		for range length * ops.Pick(w.Dice, 2, 3, 5, 10, 70) {
			step := w.steps[len(w.steps)-length]
			if !w.Model.Applies(step) || !w.allowed(&step) {
				return
			}
			w.take(step)
		}
		return
	}
}

// ramp goes on raising or lowering a pod's priority, so that whatever is kept for each value has many to keep.
func (w *writer) ramp(update trace.Step) {
	update.Changes, update.Node = 0, ""
	stride := ops.Pick[int32](w.Dice, 1, 1, 1, -1)
	for range ops.Pick(w.Dice, 12, 35, 70) {
		update.Priority += stride
		if !w.Model.Applies(update) {
			return
		}
		w.take(update)
	}
}

func (w *writer) drawAndTake(op trace.Op, pod string) bool {
	return w.draft.Draw(op, pod) && w.follow(w.draft.Step)
}

// follow takes a step if it applies and may be taken, and reports whether it did.
func (w *writer) follow(step trace.Step) bool {
	available := w.Can.Has(ops.Needs(&step)) && !w.without.Has(step.Op) && w.allowed(&step)
	if !available || !w.Model.Applies(step) {
		return false
	}
	w.take(step)
	return true
}
