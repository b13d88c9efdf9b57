package driver

import (
	"sync/atomic"
	"testing"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/execute"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/ledger"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// run is one trace on one queue.
type run struct {
	*Driver
	trace trace.Trace
	opts  Options
	// invariants says that the trace is held to those alone.
	invariants bool
	executor   *execute.Executor
	judge      *check.Judge
	record     *record
	// begun counts the trace's steps that have been started. It can be read while the target hangs.
	begun atomic.Int64
	// draining says the same of the final drain.
	draining atomic.Bool
	// history is empty unless the target has a listing.
	history marks.History
	// unexplained is the batch that ended the trace, if one did.
	unexplained *batch
}

func (d *Driver) newRun(t trace.Trace, opts Options) *run {
	p := d.Profile
	r := &run{Driver: d, trace: t, opts: opts, invariants: opts.Invariants || p.Disturbed(t)}
	r.record = &record{trace: t, compare: opts.Compare, expected: opts.Expected}
	var m reference.Model
	if r.invariants {
		// A target that is held to the contract elsewhere has said whether it holds keys.
		m = ledger.New(p.Traits, p.Capabilities.Has(profile.Listing), !opts.Invariants && p.Traits.Keys == nil)
		r.record.omitsDrain = true
	} else {
		m = reference.New(t, p.Traits)
	}
	r.judge = check.NewJudge(m, p.Capabilities, opts.Detail)
	return r
}

// supervise constructs the queue, plays a script on it, and judges how that ends.
func (r *run) supervise(t *testing.T, script func()) (finding.Result, error) {
	setup := execute.Setup{Target: r.target, Own: r.Profile.Own, Trace: r.trace, Scheduler: r.opts.Scheduler, Patience: r.opts.Patience}
	ending, err := execute.Run(t, setup, func(e *execute.Executor) {
		r.executor = e
		script()
	})
	if err != nil {
		return finding.Result{Abandoned: ending.Abandoned}, err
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
	r.record.add(r.judge.End(&ending), nil)
	return r.record.result(r.judge.Tally(), ending.Abandoned), nil
}

func (r *run) playSteps() {
	rest := r.trace.Steps
	for len(rest) > 0 && !r.over() {
		steps := r.nextBatch(rest)
		rest = rest[len(steps):]
		r.begun.Add(int64(len(steps)))
		r.take(steps)
	}
	if r.executor.Closed() && !r.judge.Parted() {
		r.passOver(rest)
	}
}

// passOver accounts for the steps after a close.
func (r *run) passOver(steps []trace.Step) {
	for i, step := range steps {
		r.record.Idle = append(r.record.Idle, len(r.trace.Steps)-len(steps)+i)
		if step.Op == trace.Expect {
			r.judge.FallShort("an expect line stands after close, where it cannot be judged; move it up")
		}
	}
}

func (r *run) over() bool { return r.judge.Parted() || r.executor.Over() }

// take runs one step, or several at once, and records what the rules make of it.
func (r *run) take(steps []trace.Step) {
	r.record.begin(steps)
	r.history.Before(r.judge.Model(), steps)
	var violations []finding.Violation
	switch step, m := steps[0], r.judge.Model(); {
	case step.Op == trace.Expect:
		violations = r.judge.Expectations(step, r.executor.Look())
	case len(steps) > 1 || m.Popping() && m.Applies(step) && kinds.Requeues(step) && !r.invariants:
		violations = r.takeAtOnce(steps)
	case m.Applies(step):
		violations = r.takeAlone(step)
	default:
		r.record.idle(0)
		violations = r.judge.AtRest(step, r.executor.Wait(model.Tick))
	}
	if r.Profile.Capabilities.Has(profile.Listing) {
		r.history.After(len(steps), r.judge.Listing())
	}
	r.judge.CountConditions()
	r.record.add(violations, r.executor.Logged())
	if r.opts.Detail {
		r.record.addFrame(r.judge.Snapshot())
	}
}

func (r *run) takeAlone(step trace.Step) []finding.Violation {
	outcome := r.executor.Take(step)
	if outcome.Replies[0].Idle {
		r.record.idle(0)
	}
	return r.judge.Step(step, outcome)
}
