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

// traceRun is one trace on one queue.
type traceRun struct {
	*Runner
	trace    trace.Trace
	opts     Options
	executor *Executor
	checker  *check.Checker
	record   *record
	// begun counts the trace's steps that have been started. It can be read while the target hangs.
	begun atomic.Int64
	// draining says the same of the final drain.
	draining atomic.Bool
	// history is empty unless the target has a listing.
	history listingHistory
	// unexplained is the batch that ended the trace, if one did.
	unexplained *batch
}

func (d *Runner) newRun(t trace.Trace, opts Options) *traceRun {
	r := &traceRun{Runner: d, trace: t, opts: opts}
	r.record = &record{trace: t, rules: d.rules, compare: opts.Compare, expected: opts.Expected}
	var m model.Reference
	if d.Info.System == nil {
		m = d.Info.Model(t, opts.Invariants)
		// A model that knows no timers drains by trial and error, and those steps would not replay.
		r.record.omitsDrain = !m.KnowsPolicy()
	}
	r.checker = check.NewChecker(m, d.Info.Capabilities, opts.Detail)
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

// execute constructs the queue, and plays a script on it.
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
		// The script lives on, and its judge and record with it.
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
	if r.executor.Closed() && !r.checker.Diverged() {
		r.passOver(rest)
	}
}

// passOver accounts for the steps after a close.
func (r *traceRun) passOver(steps []trace.Step) {
	for i, step := range steps {
		r.record.Idle = append(r.record.Idle, len(r.trace.Steps)-len(steps)+i)
		if step.Op == trace.Expect {
			r.checker.NoteUnchecked("an expect line stands after close, where it cannot be judged; move it up")
		}
	}
}

func (r *traceRun) over() bool { return r.checker.Diverged() || r.executor.Over() }

// take runs one step, or several at once, and records what the rules make of it.
func (r *traceRun) take(steps []trace.Step) {
	r.record.begin(steps)
	r.history.Before(r.checker.Model(), steps)
	var violations []check.Violation
	switch step, m := steps[0], r.checker.Model(); {
	case step.Op == trace.Expect:
		violations = r.checker.Expectations(step, r.executor.Look())
	case len(steps) > 1 || m.Popping() && m.Applies(step) && ops.Requeues(step) && m.KnowsPolicy():
		violations = r.takeAtOnce(steps)
	case m.Applies(step):
		violations = r.takeAlone(step)
	default:
		r.record.idle(0)
		violations = r.checker.AtRest(step, r.executor.Wait(model.Tick))
	}
	if r.Info.Capabilities.Has(capability.Listing) {
		r.history.After(len(steps), r.checker.Listing())
	}
	r.checker.CountConditions()
	r.record.add(violations, r.executor.Logged())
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

// drain has the model end the trace.
func (r *traceRun) drain() {
	can := r.Info.Capabilities
	r.checker.Model().Drain(model.Drain{
		Trace: r.trace, Taken: func() []trace.Step { return r.record.first(r.record.taken) },
		Try: r.try, Over: r.over, LeavesOut: r.opts.Without.Has, Model: r.checker.Model, ExpectAllPods: r.checker.StartDrain,
		HasTimeout:     can.Has(capability.Timeout),
		ReadsWhenEmpty: can.Has(capability.Sizes) || can.Has(capability.CallCounter),
		ReadsLateGauge: can.Has(capability.InFlightGauge),
	})
}

// try takes a step if it would do something, and reports whether the trace goes on after it.
func (r *traceRun) try(step trace.Step) bool {
	available := r.Info.Capabilities.Has(ops.Needs(&step)) && !r.opts.Without.Has(step.Op)
	if r.over() || !available || !r.checker.Model().Applies(step) {
		return false
	}
	r.take([]trace.Step{step})
	return !r.over()
}
