package generate

import (
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// writeBatches writes a concurrent trace: several batches, with a few sequential steps before and after each.
func (w *writer) writeBatches() {
	if w.OneIn(2) {
		w.Can &^= capability.LateFailures // As in chooseMix, leaving a capability out keeps a frequent bug from ending every trace.
	}
	w.write(len(w.steps) + 1 + w.IntN(ops.Pick(w.Dice, 2, 4, 8)))
	for left := ops.Pick(w.Dice, 2, 4, 8, 12); left > 0; left-- {
		w.writeBatch(left == 1 && w.OneIn(4))
		w.write(len(w.steps) + w.IntN(ops.Pick(w.Dice, 2, 3, 6)))
	}
}

// writeBatch adds one batch, which may end with a close. The steps are all drawn from the state before the batch.
func (w *writer) writeBatch(closing bool) {
	var binding string
	if w.Can.Has(capability.Binding) && w.OneIn(3) {
		binding = w.startBinding()
	}
	// Sometimes empty the queue first, so that the batch's pop races with the steps that make a pod ready.
	pop, emptied := trace.Step{Op: trace.Pop}, w.OneIn(2) && !w.without.Has(trace.Pop)
	for emptied && w.Model.Applies(pop) {
		w.take(pop)
		if w.OneIn(2) {
			w.addEventOrAdvance()
		}
	}
	if emptied && w.OneIn(2) {
		w.failAttempts()
	}
	var batch []trace.Step
	joins := func(step *trace.Step) bool {
		return ops.Of(step.Op).Overlap != ops.Alone && w.without.Excludes(step) == "" && ops.CanJoin(batch, *step, w.Can)
	}
	if binding != "" && w.draft.Draw(trace.Bind, binding) && joins(&w.draft.Step) {
		batch = append(batch, w.draft.Step)
	}
	// The bind step, if there is one, counts towards the size of the batch.
	for range ops.Pick(w.Dice, 1, 2, 2, 3) - len(batch) {
		admits := joins
		if len(batch) > 0 && w.OneIn(2) {
			// Steps about the same pod are the most likely to race.
			admits = func(step *trace.Step) bool { return step.Pod == batch[0].Pod && joins(step) }
		}
		if step, ok := w.chooseForBatch(admits, emptied && len(batch) == 0); ok {
			batch = append(batch, w.onTheSecond(step))
		}
	}
	// A real scheduler is nearly always waiting in Pop, so most batches include a pop.
	if !w.OneIn(4) && w.Model.Applies(trace.Step{Op: trace.Pop, Wait: true}) && joins(&pop) {
		batch = append(batch, pop)
	}
	if end := (trace.Step{Op: trace.Close}); closing && joins(&end) {
		batch = append(batch, end)
	}
	first := len(w.steps)
	for _, step := range batch {
		step.Concurrent = len(w.steps) > first
		w.take(step)
	}
	w.failPoppedPod(w.steps[first:])
}

// startBinding tries to pop and assume a pod, and returns the pod's name or "". A real binding ends on its own goroutine and can
// race with anything, but random steps seldom leave a binding open when a batch starts.
func (w *writer) startBinding() string {
	w.tryTake(trace.Step{Op: trace.Pop})
	if attempts := w.Model.Attempts(); len(attempts) > 0 && w.drawAndTake(trace.Assume, attempts[0]) {
		return attempts[0]
	}
	return ""
}

// failAttempts fails every open attempt, which parks most of those pods.
func (w *writer) failAttempts() {
	for _, pod := range w.Model.Attempts() {
		w.drawAndTake(trace.Fail, pod)
	}
}

// chooseForBatch draws a step for a batch. With forPop, it tries a few times to find a step that makes a pod ready to pop.
func (w *writer) chooseForBatch(admits func(*trace.Step) bool, forPop bool) (step trace.Step, ok bool) {
	const tries = 4
	for range tries {
		if step, ok = w.choose(admits); !ok || !forPop || w.readiesPod(step) {
			break
		}
	}
	return step, ok
}

func (w *writer) readiesPod(step trace.Step) bool {
	after, _ := w.Model.Explain(model.History{Steps: []trace.Step{step}, Delay: step.Duration}, model.Reference.Poppable)
	return after != nil
}

// failPoppedPod sometimes extends a batch that ends in a pop with a failure of the popped pod, as the scheduling loop would.
func (w *writer) failPoppedPod(batch []trace.Step) {
	attempts := w.Model.Attempts()
	if len(attempts) == 0 || w.Model.Popping() || w.without.Has(trace.Fail) || w.OneIn(2) {
		return
	}
	if w.draft.Draw(trace.Fail, attempts[len(attempts)-1]) && ops.CanFollow(batch, w.draft.Step, w.Can) {
		w.draft.Step.Concurrent = true
		w.take(w.draft.Step)
	}
}

// onTheSecond extends an advance so that it ends on a whole second, when timers tend to fire.
func (w *writer) onTheSecond(step trace.Step) trace.Step {
	if step.Op == trace.Advance {
		step.Duration = (w.Model.Now() + step.Duration + time.Second).Truncate(time.Second) - w.Model.Now()
	}
	return step
}

func (w *writer) schedule() uint64 { return uint64(1 + w.IntN(1<<20)) }
