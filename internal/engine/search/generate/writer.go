package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// writer writes the steps of one trace.
type writer struct {
	kinds.Stage
	mix
	steering
	// draft is the step last drawn.
	draft   kinds.Draft
	steps   []trace.Step
	without profile.Without
	takes   func(trace.Op) bool

	guide      *guide
	candidates int
	// early says that pods can be popped from backoff.
	early bool
	// last holds, for each pod, the situation of the last step that concerned it.
	last   [len(kinds.PodNames)]uint32
	census [count.Places]int
	// pods is a buffer for taking it.
	pods []model.Pod
}

func (w *writer) write(n int) {
	w.steps = slices.Grow(w.steps, n)
	for len(w.steps) < n && w.refused < mostRefused {
		step, ok := w.choose(w.allowed)
		if !ok {
			return
		}
		if !w.take(step) {
			continue
		}
		switch {
		case step.Op == trace.Do:
			w.reconfigure()
		case step.Op == trace.Pop && w.OneIn(12):
			w.repeatLap()
		case w.Can.Has(profile.Watch) && w.playCluster(step):
		case step.SetsPriority && w.OneIn(24):
			w.ramp(step)
		case w.crowded && w.OneIn(2):
			w.sweep(step)
		}
	}
}

// take adds a step to the trace, unless it is to be avoided. It reports whether it did.
func (w *writer) take(step trace.Step) bool {
	played := step
	played.Wait = step.Wait || step.Concurrent && step.Op == trace.Pop
	if !w.play(played) {
		return false
	}
	w.steps = append(w.steps, step)
	if step.Op == trace.Do {
		w.LastWords = step.Words
	}
	return true
}

// allowed keeps a pod from being handed back to a waiting pop unless
// concurrency is on, since those two calls race.
func (w *writer) allowed(step *trace.Step) bool {
	return kinds.Of(step.Op).Requeues == nil || !w.Model.Popping() || w.Can.Has(profile.Concurrency)
}

// sweep does to the other pods what a step did to one, so that several meet in one place.
func (w *writer) sweep(first trace.Step) {
	if !kinds.Of(first.Op).Draw.Sweeps {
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
		if !ok || !w.take(step) {
			return
		}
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
		for range length * kinds.Pick(w.Dice, 2, 3, 5, 10, 70) {
			step := w.steps[len(w.steps)-length]
			if !w.Model.Applies(step) || !w.allowed(&step) || !w.take(step) {
				return
			}
		}
		return
	}
}

// ramp goes on raising or lowering a pod's priority, so that whatever is kept for each value has many to keep.
func (w *writer) ramp(update trace.Step) {
	update.Changes, update.Node = 0, ""
	stride := kinds.Pick[int32](w.Dice, 1, 1, 1, -1)
	for range kinds.Pick(w.Dice, 12, 35, 70) {
		update.Priority += stride
		if !w.Model.Applies(update) || !w.take(update) {
			return
		}
	}
}

func (w *writer) drawAndTake(op trace.Op, pod string) bool {
	return w.draft.Draw(op, pod) && w.follow(w.draft.Step)
}

// follow takes a step if it applies and may be taken, and reports whether it did.
func (w *writer) follow(step trace.Step) bool {
	available := w.Can.Has(kinds.Needs(&step)) && !w.without.Has(step.Op) && w.allowed(&step)
	return available && w.Model.Applies(step) && w.take(step)
}
