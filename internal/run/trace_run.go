package run

import (
	"sync/atomic"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// traceRun is one run of one trace, on a queue or a whole system.
type traceRun struct {
	*Runner
	trace    trace.Trace
	opts     Options
	executor *Executor
	checker  *check.Checker
	record   *record
	// begun counts the trace's steps that have started. It is atomic so that it can be read while the target hangs.
	begun atomic.Int64
	// draining is true once the drain has started. It too is read while the target hangs.
	draining atomic.Bool
	// history is empty unless the target has a listing.
	history listingHistory
	// failedBatch is the batch whose outcome broke a rule, or nil.
	failedBatch *batch
	// next is a copy of the step that the drain is trying. Passing a pointer to this field avoids a heap allocation for each step.
	next trace.Step
}

func (runner *Runner) newRun(t trace.Trace, opts Options) *traceRun {
	r := &traceRun{Runner: runner, trace: t, opts: opts}
	r.record = &record{trace: t, rules: runner.rules, compare: opts.Compare, expected: opts.Expected}
	var m model.Reference
	if runner.Info.System == nil {
		m = runner.Info.Model(t, opts.Invariants)
		// The invariants model does not know the queue's timers, so it drains by trial and error. Such a drain would not replay.
		r.record.omitsDrain = !m.KnowsPolicy()
	}
	r.checker = check.NewChecker(m, runner.Info.Capabilities, opts.Detail)
	return r
}

func (r *traceRun) setup() Setup {
	return Setup{Target: r.target, Custom: r.Info.Custom, Trace: r.trace, Scheduler: r.opts.Scheduler, HangTimeout: r.opts.HangTimeout}
}

// onQueue runs the trace on a queue, and then drains the queue.
func (r *traceRun) onQueue(t *testing.T) (check.Result, error) {
	return r.execute(t, func() {
		r.playSteps()
		r.draining.Store(!r.over())
		r.drain()
	})
}

// execute constructs the queue, calls script to take steps on it, and returns the result.
func (r *traceRun) execute(t *testing.T, script func()) (check.Result, error) {
	return r.conclude(Execute(t, r.setup(), func(e *Executor) {
		r.executor = e
		script()
	}))
}

// conclude checks how the trace ended, and returns its result.
func (r *traceRun) conclude(ending observation.Ending, err error) (check.Result, error) {
	if err != nil {
		return check.Result{Abandoned: ending.Abandoned}, err
	}
	if ending.Abandoned {
		// The stuck bubble may still use its checker and record, so report the hang with new ones.
		stuck := r.newRun(r.trace, r.opts)
		stuck.record.begin(r.trace.Steps[:r.begun.Load()])
		if r.draining.Load() {
			stuck.record.taken++
		}
		r = stuck
	}
	r.record.add(r.checker.End(&ending), nil)
	return r.record.result(r.checker.Tally(), ending.Abandoned), nil
}

func (r *traceRun) playSteps() {
	rest := r.trace.Steps
	for len(rest) > 0 && !r.over() {
		steps := r.nextBatch(rest)
		rest = rest[len(steps):]
		r.begun.Add(int64(len(steps)))
		r.take(steps)
	}
	if r.executor.caller.Closed && !r.checker.Diverged() {
		r.skipAfterClose(rest)
	}
}

// skipAfterClose records the steps after a close step as idle. An expect line among them makes the run inconclusive.
func (r *traceRun) skipAfterClose(steps []trace.Step) {
	for i, step := range steps {
		r.record.Idle = append(r.record.Idle, len(r.trace.Steps)-len(steps)+i)
		if step.Op == trace.Expect {
			r.checker.NoteUnchecked("an expect line comes after close, where it cannot be checked; move it before the close step")
		}
	}
}

func (r *traceRun) over() bool { return r.checker.Diverged() || r.executor.over() }

// take runs one step or one batch, checks the outcome, and records the violations.
func (r *traceRun) take(steps []trace.Step) {
	r.record.begin(steps)
	lists := r.Info.Capabilities.Has(capability.Listing)
	if lists {
		r.history.before(r.checker.Model(), steps)
	}
	var violations []check.Violation
	switch step, m := steps[0], r.checker.Model(); {
	case step.Op == trace.Expect:
		violations = r.checker.Expectations(step, r.executor.look())
	case len(steps) > 1 || m.Popping() && m.Applies(step) && ops.Requeues(step) && m.KnowsPolicy():
		violations = r.takeAtOnce(steps)
	case m.Applies(step):
		violations = r.takeAlone(step)
	default:
		r.record.idle(0)
		violations = r.checker.AtRest(step, r.executor.wait(model.Tick))
	}
	if lists {
		r.history.after(len(steps), r.checker.Listing())
	}
	r.checker.CountConditions()
	r.record.add(violations, r.executor.log.take())
	if r.opts.Detail {
		r.record.addFrame(r.checker.Snapshot())
	}
}

func (r *traceRun) takeAlone(step trace.Step) []check.Violation {
	outcome := r.executor.Take(step)
	if outcome.Replies[0].Idle {
		r.record.idle(0)
	}
	return r.checker.Step(step, outcome)
}

// drain lets the model choose and take the steps that bring every pod out of the queue.
func (r *traceRun) drain() {
	can := r.Info.Capabilities
	r.checker.Model().Drain(model.Drain{
		Trace: r.trace, Taken: r.record.allSteps,
		Try: r.try, Over: r.over, LeavesOut: r.opts.Without.Has, Model: r.checker.Model, ExpectAllPods: r.checker.StartDrain,
		HasTimeout:     can.Has(capability.Timeout),
		ReadsWhenEmpty: can.Has(capability.Sizes) || can.Has(capability.CallCounter),
		ReadsLateGauge: can.Has(capability.InFlightGauge),
	})
}

// try takes a step of the drain if the step is allowed and applies. It returns true if the step ran and the trace can go on.
func (r *traceRun) try(step trace.Step) bool {
	r.next = step
	available := r.Info.Capabilities.Has(ops.Needs(&r.next)) && r.opts.Without.Excludes(&r.next) == ""
	if r.over() || !available || !r.checker.Model().Applies(step) {
		return false
	}
	r.take(r.record.addToDrain(step))
	return !r.over()
}
