package generate

import (
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// writeBatches writes a trace in which a few steps set the stage, again and again, for some that run at once.
func (w *writer) writeBatches() {
	if w.OneIn(2) {
		w.Can &^= capability.OnePodAtOnce // As with the subjects of a mix.
	}
	w.write(len(w.steps) + 1 + w.IntN(ops.Pick(w.Dice, 2, 4, 8)))
	for left := ops.Pick(w.Dice, 2, 4, 8, 12); left > 0; left-- {
		w.writeBatch(left == 1 && w.OneIn(4))
		w.write(len(w.steps) + w.IntN(ops.Pick(w.Dice, 2, 3, 6)))
	}
}

// writeBatch adds steps that run at once. Each applies before any of them has run.
func (w *writer) writeBatch(closing bool) {
	var binding string
	if w.Can.Has(capability.Binding) && w.OneIn(3) {
		binding = w.startBinding()
	}
	// With nothing left to pop, a pop contends for whatever the other steps release.
	pop, emptied := trace.Step{Op: trace.Pop}, w.OneIn(2) && !w.without.Has(trace.Pop)
	for emptied && w.Model.Applies(pop) {
		w.take(pop)
		if w.OneIn(2) {
			w.letSomethingHappen()
		}
	}
	if emptied && w.OneIn(2) {
		w.failAttempts()
	}
	var batch []trace.Step
	joins := func(step *trace.Step) bool {
		return ops.Of(step.Op).Overlap != ops.Alone && !w.without.Has(step.Op) && ops.CanJoin(batch, *step, w.Can)
	}
	if binding != "" && w.draft.Draw(trace.Bind, binding) && joins(&w.draft.Step) {
		batch = append(batch, w.draft.Step)
	}
	for range ops.Pick(w.Dice, 1, 2, 2, 3) {
		admits := joins
		if len(batch) > 0 && w.OneIn(2) {
			// Steps about one pod have most to race for.
			admits = func(step *trace.Step) bool { return step.Pod == batch[0].Pod && joins(step) }
		}
		if step, ok := w.chooseForBatch(admits, emptied && len(batch) == 0); ok {
			batch = append(batch, w.onTheSecond(step))
		}
	}
	// The scheduling loop is nearly always popping.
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
	w.failAtOnce(w.steps[first:])
}

// startBinding tries to assume a pod, and returns its name if it did. A binding ends on a goroutine
// of its own, so it can run beside anything, but single draws seldom leave one open for a batch.
func (w *writer) startBinding() string {
	w.follow(trace.Step{Op: trace.Pop})
	if attempts := w.Model.Attempts(); len(attempts) > 0 && w.drawAndTake(trace.Assume, attempts[0]) {
		return attempts[0]
	}
	return ""
}

// failAttempts ends the open attempts, which mostly parks their pods.
func (w *writer) failAttempts() {
	for _, pod := range w.Model.Attempts() {
		w.drawAndTake(trace.Fail, pod)
	}
}

// chooseForBatch may look a little longer for a step that gives the pop something to race for.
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

// failAtOnce may have the scheduling loop go on, and fail the pod that a batch's pop has got.
func (w *writer) failAtOnce(batch []trace.Step) {
	attempts := w.Model.Attempts()
	if len(attempts) == 0 || w.Model.Popping() || w.without.Has(trace.Fail) || w.OneIn(2) {
		return
	}
	if w.draft.Draw(trace.Fail, attempts[len(attempts)-1]) && ops.CanFollow(batch, w.draft.Step, w.Can) {
		w.draft.Step.Concurrent = true
		w.take(w.draft.Step)
	}
}

// onTheSecond makes an advance end on a whole second, where timers tend to fire.
func (w *writer) onTheSecond(step trace.Step) trace.Step {
	if step.Op == trace.Advance {
		step.Duration = (w.Model.Now() + step.Duration + time.Second).Truncate(time.Second) - w.Model.Now()
	}
	return step
}

func (w *writer) schedule() uint64 { return uint64(1 + w.IntN(1<<20)) }
