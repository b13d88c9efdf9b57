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
	// draft is the step that was drawn last.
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
			w.takeSequel(w.draft.Then)
			w.addCustomSteps()
		case step.Op == trace.Pop && w.OneIn(12):
			w.repeatCycle()
		case w.Can.Has(capability.Watch) && w.addFollowUp(step):
		case step.SetsPriority && w.OneIn(24):
			w.rampPriority(step)
		case w.lockstep && w.OneIn(2):
			w.sweep(step)
		}
	}
}

// take adds a step to the trace, and plays it on the model.
func (w *writer) take(step trace.Step) {
	if w.without.Excludes(&step) != "" {
		return
	}
	played := step
	played.Wait = step.Wait || step.Concurrent && step.Op == trace.Pop
	w.Model.Play(played)
	w.steps = append(w.steps, step)
	if step.Op == trace.Do {
		w.LastWords = step.Words
	}
}

// allowed rejects a step that may hand a pod back while a pop is waiting, unless the trace is concurrent. The two calls would race.
func (w *writer) allowed(step *trace.Step) bool {
	return ops.Of(step.Op).Requeues == nil || !w.Model.Popping() || w.Can.Has(capability.Concurrency)
}

// sweep repeats a type of step for every pod, so that several pods end up in the same place.
func (w *writer) sweep(first trace.Step) {
	if !ops.Of(first.Op).Draw.Sweeps {
		return
	}
	for pod := range w.Pods {
		if first.Op == trace.Pop && w.OneIn(2) {
			// Otherwise all the popped pods would see the same events while in flight.
			w.addEventOrAdvance()
		}
		if w.draft.Draw(first.Op, w.PodName(pod)) && w.allowed(&w.draft.Step) {
			w.take(w.draft.Step)
		}
	}
}

// addCustomSteps follows a custom step with more custom steps, so that several changes happen before any pod moves.
func (w *writer) addCustomSteps() {
	for w.OneIn(2) {
		step, ok := w.choose(func(s *trace.Step) bool { return s.Op == trace.Do })
		if !ok {
			return
		}
		w.take(step)
		w.takeSequel(w.draft.Then)
	}
}

// addEventOrAdvance adds a cluster event, or lets time pass.
func (w *writer) addEventOrAdvance() {
	step, ok := w.choose(func(s *trace.Step) bool { return s.Op == trace.Event || s.Op == trace.Advance })
	if ok {
		w.take(step)
	}
}

// repeatCycle repeats the steps between the last two pops many times, to expose state that builds up, such as backoff.
func (w *writer) repeatCycle() {
	const longestCycle = 5
	for length := 2; length <= longestCycle && length < len(w.steps); length++ {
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

// rampPriority keeps raising or lowering a pod's priority, to expose state that is kept per priority, such as metric labels.
func (w *writer) rampPriority(update trace.Step) {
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
	return w.draft.Draw(op, pod) && w.tryTake(w.draft.Step)
}

// tryTake takes a step if it applies and the run allows it, and reports whether the step was taken.
func (w *writer) tryTake(step trace.Step) bool {
	available := w.Can.Has(ops.Needs(&step)) && w.without.Excludes(&step) == "" && w.allowed(&step)
	if !available || !w.Model.Applies(step) {
		return false
	}
	w.take(step)
	return true
}

// choose draws a step that applies and is acceptable. It reports false if it finds none within its tries.
func (w *writer) choose(acceptable func(*trace.Step) bool) (trace.Step, bool) {
	// An advance always applies, so only a run without advance can use up the tries.
	const tries = 1000
	for range tries {
		op, pod := ops.Pick(w.Dice, w.ops...), w.IntN(w.Pods)
		if w.draft.Draw(op, w.PodName(pod)) && acceptable(&w.draft.Step) && w.without.Excludes(&w.draft.Step) == "" {
			return w.draft.Step, true
		}
	}
	return trace.Step{}, false
}
