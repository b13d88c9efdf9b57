package run

import (
	"slices"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// batch is some steps that ran at once.
type batch struct {
	steps []trace.Step
	// prefix is the steps before it. Waiting says that their last pop had not returned.
	prefix  []trace.Step
	waiting bool
}

// nextBatch returns the first step, and those after it that a real scheduler could run at once with it.
func (r *traceRun) nextBatch(steps []trace.Step) []trace.Step {
	mayJoin := func(n int) bool { return n < len(steps) && steps[n].Concurrent && !r.checker.Model().Lagging() }
	n := 1
	for ; mayJoin(n); n++ {
		if r.endsInLap(steps[:n+1]) {
			n++
			break
		}
		if !ops.CanJoin(steps[:n], steps[n], r.overlaps()) {
			break
		}
	}
	if n < len(steps) && steps[n].Concurrent {
		r.record.late(n)
	}
	return steps[:n]
}

// overlaps returns the capabilities that decide what can run at once in this trace.
func (r *traceRun) overlaps() capability.Set {
	if r.trace.Format < 2 {
		return r.Info.Capabilities &^ capability.OnePodAtOnce
	}
	return r.Info.Capabilities
}

// endsInLap reports whether the last of some steps fails an attempt that only the pop before it can open.
func (r *traceRun) endsInLap(steps []trace.Step) bool {
	last := len(steps) - 1
	return r.checker.Model().KnowsPolicy() && ops.CanFollow(steps[:last], steps[last], r.overlaps()) && !r.checker.Model().Applies(steps[last])
}

// takeAtOnce runs those of some steps that apply at once.
func (r *traceRun) takeAtOnce(steps []trace.Step) (violations []check.Violation) {
	whole := batch{steps: steps, prefix: r.record.first(r.record.taken - len(steps)), waiting: r.checker.Model().Popping()}
	var delay time.Duration
	if i := slices.IndexFunc(steps, func(s trace.Step) bool { return s.Duration > 0 }); i >= 0 {
		// All but the last instant passes first, so that only the timers due just then join in.
		delay = time.Nanosecond
		violations = r.checker.AtRest(steps[i], r.executor.Wait(steps[i].Duration-delay))
		if r.over() {
			return violations
		}
	}
	b := r.applying(steps)
	b.Delay = delay
	outcome := r.executor.Race(b)
	r.record.tookTurns(outcome.Turns, len(b.Turns) == 0 && r.trace.Schedule != 0)
	if outcome.PoppedThenFailed {
		b.Steps = append(b.Steps, *b.ThenFail)
	} else if b.ThenFail != nil {
		r.record.idle(len(steps) - 1)
	}
	objections := r.checker.Batch(steps[0], b.Steps, delay, outcome)
	if len(objections) > 0 {
		r.unexplained = &whole
	} else if !r.over() {
		objections = r.checker.AtRest(steps[0], r.executor.Wait(model.Tick))
	}
	return append(violations, objections...)
}

// applying returns those of some steps that have a call to make, and notes the others as idle.
func (r *traceRun) applying(steps []trace.Step) (b Batch) {
	for i, step := range steps {
		b.Turns = append(b.Turns, step.Turns...)
		step.Concurrent, step.Wait = true, step.Op == trace.Pop
		switch {
		case r.endsInLap(steps[:i+1]):
			b.ThenFail = &step
		case !r.checker.Model().Applies(step) || !ops.CanJoin(steps[:i], step, r.overlaps()):
			// The second is for a lap whose pod a waiting pop has taken during the batch's advance.
			r.record.idle(i)
		case step.Op != trace.Advance:
			b.Steps = append(b.Steps, step)
		}
	}
	return b
}

// blameSequence runs the steps of a batch that broke a rule one by one, in each
// order. If that breaks a rule too, the fault needs no concurrency and is reported as it is.
func (d *Runner) blameSequence(t *testing.T, r *traceRun, result *check.Result) error {
	ofBatch := slices.IndexFunc(result.Violations, func(v check.Violation) bool {
		return check.Of(v.ID) == check.RaceOutcome || check.Of(v.ID) == check.Error
	})
	if ofBatch < 0 || r.opts.Settled.Has(&result.Violations[ofBatch]) {
		return nil
	}
	prefix, steps := r.unexplained.serial(result.Idle)
	if len(steps) > contract.MaxBatchSteps {
		return nil
	}
	// Blame among closed gates can vary from run to run, so each order then gets a few tries.
	tries := 1
	if ops.TraceNeeds(trace.Trace{Steps: slices.Concat(prefix, steps)}).Has(capability.Gates) {
		tries = 4
	}
	for order := range contract.Orders(steps) {
		serial := r.trace
		serial.Steps = slices.Concat(prefix, order)
		for range tries {
			opts := r.opts
			opts.Expected = nil // They are of another trace.
			again := d.newRun(serial, opts)
			again.record.from = len(prefix) + 1
			found, err := again.execute(t, again.playSteps)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(found.Violations, func(v check.Violation) bool { return check.Explains(v, result.Violations[ofBatch]) }); i >= 0 {
				result.Violations[ofBatch], result.Abandoned = found.Violations[i], found.Abandoned
				r.mark(result)
				return nil
			}
		}
	}
	return nil
}

// serial returns the steps before a batch, and its own as plain steps. A pop that was waiting counts as its own.
func (b *batch) serial(idle []int) (prefix, steps []trace.Step) {
	prefix, steps = slices.Clone(b.prefix), slices.Clone(b.steps)
	for i := len(prefix) - 1; b.waiting && i >= 0; i-- {
		if prefix[i].Op != trace.Pop {
			continue
		}
		// Any pop after the one that waited did nothing.
		prefix = slices.Delete(prefix, i, i+1)
		if !slices.Contains(idle, i) {
			steps = append(steps, trace.Step{Op: trace.Pop})
			break
		}
	}
	// After a close no step would do anything.
	steps = slices.DeleteFunc(steps, func(s trace.Step) bool { return s.Op == trace.Close })
	for i := range steps {
		steps[i].Concurrent, steps[i].Wait, steps[i].Turns = false, false, nil
	}
	return prefix, steps
}
