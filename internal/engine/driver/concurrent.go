package driver

import (
	"slices"
	"sync"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// batch is one step, or several that run at once.
type batch struct {
	steps []trace.Step
	// prefix is the steps before it. Waiting says that their last pop had not returned.
	prefix  []trace.Step
	waiting bool
}

// nextBatch takes the steps that a real scheduler could run at once. One that it could not runs afterwards.
func (r *run) nextBatch(steps []trace.Step) batch {
	n := 1
	for n < len(steps) && steps[n].Concurrent && !r.model.Lagging() &&
		!slices.ContainsFunc(steps[:n], func(s trace.Step) bool { return !CanOverlap(s, steps[n]) }) {
		n++
	}
	return batch{steps: steps[:n]}
}

// CanOverlap reports whether a real scheduler could take two steps at once. It
// has one popper, and hears of one pod or group in order.
func CanOverlap(a, b trace.Step) bool {
	outside := func(s trace.Step) bool { return s.Op == trace.Event || s.Op == trace.Activate }
	switch {
	case !overlaps(a.Op) || !overlaps(b.Op):
		return false
	case outside(a) || outside(b):
		return true
	case a.Pod != "" || b.Pod != "":
		return a.Pod != b.Pod
	default:
		return a.Op != b.Op || a.Group != b.Group
	}
}

func overlaps(op trace.Op) bool {
	switch op {
	case trace.Gate, trace.Ungate, trace.Assume, trace.Restart, trace.Lag, trace.CatchUp, trace.Expect:
		return false
	default:
		return true
	}
}

// requeues reports whether a step hands a pod back. A pop that waits can take
// the pod before the call has returned, so the two are judged as concurrent.
func requeues(step trace.Step) bool {
	return step.Op == trace.Fail || step.Op == trace.Bind && step.Error
}

// takeAtOnce runs a batch, and looks for an order of its steps that explains the outcome.
func (r *run) takeAtOnce(b batch) {
	start := len(r.taken) - len(b.steps)
	b.prefix, b.waiting = r.taken[:start], r.pop != nil
	var history model.History
	if i := slices.IndexFunc(b.steps, func(s trace.Step) bool { return s.Duration > 0 }); i >= 0 {
		// All but the last instant passes first, so that only the timers due just then join in.
		history.Delay = time.Nanosecond
		if r.finishStep(b.steps[i], b.steps[i].Duration-history.Delay); r.over() {
			return
		}
	}
	var applied []trace.Step
	for i, step := range b.steps {
		step.Concurrent, step.Wait = true, step.Op == trace.Pop
		if !r.model.Applies(step) {
			r.idle(start + i)
		} else if step.Op != trace.Advance {
			applied = append(applied, step)
		}
	}
	r.result.Tally.Steps += len(applied)
	var calls []func() error
	for _, step := range applied {
		calls = append(calls, r.prepare(step))
		if step.Op == trace.Pop {
			r.model.Apply(step)
		} else {
			history.Steps = append(history.Steps, step)
		}
	}
	errs := r.race(history.Delay, calls)
	for i, step := range applied {
		r.checkError(step.Op, errs[i])
	}
	if !r.over() {
		r.explain(b, history)
	}
	if r.ended && r.result.Tally.Unexplored == 0 {
		r.unexplained = &b
	}
	r.finishStep(b.steps[0], model.Tick)
}

// race runs calls at once, beside a reader, and waits for the queue to come to rest.
func (r *run) race(delay time.Duration, calls []func() error) []error {
	calls = append(calls, func() error {
		if q, ok := r.queue.(target.Concurrent); ok {
			q.Peek()
		}
		return nil
	})
	defer r.cast.interleave(len(calls))()
	errs := make([]error, len(calls))
	var running sync.WaitGroup
	for i, call := range calls {
		running.Go(func() {
			time.Sleep(delay)
			r.cast.await(i)
			r.guard(func() { errs[i] = call() })
		})
	}
	running.Wait()
	synctest.Wait()
	return errs
}

func (r *run) explain(b batch, history model.History) {
	if pop := r.finishedPop(); pop != nil {
		if history.Popped = r.accept(pop); len(history.Popped) == 0 {
			r.model.Popped(nil)
		}
	}
	before := r.seen
	r.seen = r.observe()
	r.result.Tally.Checked[rules.Outcome]++
	var objections []objection
	explained, exhaustive := r.model.Explain(history, func(m *model.Model) bool {
		v := r.disagreement(m, b.steps[0].Op, &before)
		if v != nil {
			objections = append(objections, objection{*v, m})
		}
		return v == nil
	})
	if !exhaustive {
		// Orders that were not tried could explain this step, or the next.
		r.result.Tally.Unexplored++
		r.ended = true
		return
	}
	if explained == nil {
		r.object(objections)
		return
	}
	r.model = explained
	if wrong := r.checkGauges(b.steps[0].Op); len(wrong) > 0 {
		wrong[0].ID = rules.Outcome.ID("gauges")
		r.breach(wrong[0])
	}
	r.countMoves(&before)
}

// objection is why one order does not explain a batch, and the model after that order.
type objection struct {
	Violation
	model *model.Model
}

// object reports the most telling of the objections to every order.
func (r *run) object(objections []objection) {
	chosen := objection{Violation{About: "pop", Want: "a pod that some order makes poppable", Got: "another"}, r.model}
	if len(objections) > 0 {
		chosen = objections[0]
	}
	symptom := "unexplained"
	for _, kind := range []struct{ id, symptom string }{
		{rules.OnePlace.ID("lost"), "pod-lost"},
		// An order that fails only on the pop explains all the rest, so this one comes last.
		{rules.PopReturns.ID("blocked"), "pop-asleep"},
	} {
		if i := slices.IndexFunc(objections, func(o objection) bool { return o.ID == kind.id }); i >= 0 {
			chosen, symptom = objections[i], kind.symptom
		}
	}
	chosen.ID, r.model = rules.Outcome.ID(symptom), chosen.model
	r.breach(chosen.Violation)
}
