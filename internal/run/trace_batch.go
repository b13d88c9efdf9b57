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

// batch is a batch that has run, with what is needed to run its steps again one at a time.
type batch struct {
	steps []trace.Step
	// prefix holds the steps before the batch. waiting is true if a pop in prefix was still blocked when the batch began.
	prefix  []trace.Step
	waiting bool
}

// nextBatch returns the first step, plus the "and" steps after it that a real scheduler could run concurrently with it.
func (r *traceRun) nextBatch(steps []trace.Step) []trace.Step {
	mayJoin := func(n int) bool { return n < len(steps) && steps[n].Concurrent && !r.checker.Model().Lagging() }
	n := 1
	for ; mayJoin(n); n++ {
		if r.endsInPopThenFail(steps[:n+1]) {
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

// overlaps returns the capabilities that decide which steps may share a batch. Trace format 1 allows one step for each pod.
func (r *traceRun) overlaps() capability.Set {
	if r.trace.Format < 2 {
		return r.Info.Capabilities &^ capability.LateFailures
	}
	return r.Info.Capabilities
}

// endsInPopThenFail reports whether steps end with a pop and then a fail step for a pod that is not in flight yet. The fail step
// can then run only if that pop returns its pod.
func (r *traceRun) endsInPopThenFail(steps []trace.Step) bool {
	last := len(steps) - 1
	return r.checker.Model().KnowsPolicy() && ops.CanFollow(steps[:last], steps[last], r.overlaps()) && !r.checker.Model().Applies(steps[last])
}

// takeAtOnce runs steps as a batch, leaving out the steps that do not apply, and checks the outcome.
func (r *traceRun) takeAtOnce(steps []trace.Step) (violations []check.Violation) {
	whole := batch{steps: steps, prefix: r.record.first(r.record.taken - len(steps)), waiting: r.checker.Model().Popping()}
	var delay time.Duration
	if i := slices.IndexFunc(steps, func(s trace.Step) bool { return s.Duration > 0 }); i >= 0 {
		// Let all but the last nanosecond of the advance pass first, so that only timers due at its very end race with the batch.
		delay = time.Nanosecond
		violations = r.checker.AtRest(steps[i], r.executor.wait(steps[i].Duration-delay))
		if r.over() {
			return violations
		}
	}
	b := r.callsOf(steps)
	b.Delay = delay
	outcome := r.executor.race(b)
	r.record.tookTurns(outcome.Turns, len(b.Turns) == 0 && r.trace.Schedule != 0)
	if outcome.PoppedThenFailed {
		b.Steps = append(b.Steps, *b.ThenFail)
	} else if b.ThenFail != nil {
		r.record.idle(len(steps) - 1)
	}
	found := r.checker.Batch(steps[0], b.Steps, delay, outcome)
	if len(found) > 0 {
		r.failedBatch = &whole
	} else if !r.over() {
		found = r.checker.AtRest(steps[0], r.executor.wait(model.Tick))
	}
	return append(violations, found...)
}

// callsOf picks out the steps of a batch that call the target, and records the steps that do not apply as idle.
func (r *traceRun) callsOf(steps []trace.Step) (b batchCalls) {
	for i, step := range steps {
		b.Turns = append(b.Turns, step.Turns...)
		step.Concurrent, step.Wait = true, step.Op == trace.Pop
		switch {
		case r.endsInPopThenFail(steps[:i+1]):
			b.ThenFail = &step
		case !r.checker.Model().Applies(step) || !ops.CanJoin(steps[:i], step, r.overlaps()):
			// CanJoin is false for a fail step that was to follow the batch's pop, if an earlier pop took its pod during the advance.
			r.record.idle(i)
		case step.Op != trace.Advance:
			b.Steps = append(b.Steps, step)
		}
	}
	return b
}

// retrySequentially runs the steps of a failed batch one at a time, in every order. If some order breaks a rule too, the bug does
// not need concurrency, so the sequential violation replaces the batch's violation in result.
func (runner *Runner) retrySequentially(t *testing.T, r *traceRun, result *check.Result) error {
	ofBatch := slices.IndexFunc(result.Violations, func(v check.Violation) bool {
		return check.Of(v.ID) == check.RaceOutcome || check.Of(v.ID) == check.Error
	})
	if ofBatch < 0 || r.opts.Ignorable.Has(&result.Violations[ofBatch]) {
		return nil
	}
	prefix, steps := r.failedBatch.serial(result.Idle)
	if len(steps) > contract.MaxBatchSteps {
		return nil
	}
	// If several gates are closed for a pod, the gate that the queue names can vary between runs. So try each order a few times.
	tries := 1
	if ops.TraceNeeds(trace.Trace{Steps: slices.Concat(prefix, steps)}).Has(capability.Gates) {
		tries = 4
	}
	for order := range contract.Orders(steps) {
		serial := r.trace
		serial.Steps = slices.Concat(prefix, order)
		for range tries {
			opts := r.opts
			opts.Expected = nil // The base's digests describe the original trace.
			again := runner.newRun(serial, opts)
			again.record.from = len(prefix) + 1
			found, err := again.execute(t, again.playSteps)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(found.Violations, func(v check.Violation) bool { return check.Explains(v, result.Violations[ofBatch]) }); i >= 0 {
				result.Violations[ofBatch], result.Abandoned = found.Violations[i], found.Abandoned
				r.annotate(result)
				return nil
			}
		}
	}
	return nil
}

// serial returns the steps before the batch, and the batch's steps with their concurrency removed. A pop that was still blocked
// when the batch began moves from prefix to steps, since it took part in the batch.
func (b *batch) serial(idle []int) (prefix, steps []trace.Step) {
	prefix, steps = slices.Clone(b.prefix), slices.Clone(b.steps)
	for i := len(prefix) - 1; b.waiting && i >= 0; i-- {
		if prefix[i].Op != trace.Pop {
			continue
		}
		// Pops that came after the blocked pop were idle. Drop them until the blocked pop is found.
		prefix = slices.Delete(prefix, i, i+1)
		if !slices.Contains(idle, i) {
			steps = append(steps, trace.Step{Op: trace.Pop})
			break
		}
	}
	// Leave out close: in an order that starts with it, no other step would run.
	steps = slices.DeleteFunc(steps, func(s trace.Step) bool { return s.Op == trace.Close })
	for i := range steps {
		steps[i].Concurrent, steps[i].Wait, steps[i].Turns = false, false, nil
	}
	return prefix, steps
}
