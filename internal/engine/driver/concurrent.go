package driver

import (
	"slices"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/orders"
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

// takeAtOnce runs those of some steps that apply at once.
func (r *run) takeAtOnce(steps []trace.Step) (violations []finding.Violation) {
	b := batch{steps: steps, prefix: r.record.first(r.record.taken - len(steps)), waiting: r.judge.Model().Popping()}
	var delay time.Duration
	if i := slices.IndexFunc(steps, func(s trace.Step) bool { return s.Duration > 0 }); i >= 0 {
		// All but the last instant passes first, so that only the timers due just then join in.
		delay = time.Nanosecond
		violations = r.judge.AtRest(steps[i], r.executor.Wait(steps[i].Duration-delay))
		if r.over() {
			return violations
		}
	}
	var applied []trace.Step
	for i, step := range steps {
		step.Concurrent, step.Wait = true, step.Op == trace.Pop
		if !r.judge.Model().Applies(step) {
			r.record.idle(i)
		} else if step.Op != trace.Advance {
			applied = append(applied, step)
		}
	}
	var given []trace.Turn
	for _, step := range steps {
		given = append(given, step.Turns...)
	}
	outcome := r.executor.Race(delay, applied, given)
	r.record.tookTurns(outcome.Turns, len(given) == 0 && r.trace.Schedule != 0)
	objections := r.judge.Batch(steps[0], applied, delay, outcome)
	if len(objections) > 0 {
		r.unexplained = &b
	} else if !r.over() {
		objections = r.judge.AtRest(steps[0], r.executor.Wait(model.Tick))
	}
	return append(violations, objections...)
}

// blameSequence runs the steps of a batch that broke a rule one by one, in each
// order. If that breaks a rule too, the fault needs no concurrency and is reported as it is.
func (d *Driver) blameSequence(t *testing.T, r *run, result *finding.Result) error {
	ofBatch := slices.IndexFunc(result.Violations, func(v finding.Violation) bool {
		return check.Of(v.ID) == check.Outcome || check.Of(v.ID) == check.Error
	})
	if ofBatch < 0 || r.opts.Settled.Has(result.Violations[ofBatch].ID, result.Violations[ofBatch].Marks) {
		return nil
	}
	prefix, steps := r.unexplained.serial(result.Idle)
	// Blame among closed gates can vary from run to run, so each order then gets a few tries.
	tries := 1
	if kinds.TraceNeeds(trace.Trace{Steps: slices.Concat(prefix, steps)}).Has(profile.Gates) {
		tries = 4
	}
	for order := range orders.Of(steps) {
		serial := r.trace
		serial.Steps = slices.Concat(prefix, order)
		for range tries {
			again := d.newRun(serial, r.opts)
			again.record.from = len(prefix) + 1
			found, err := again.supervise(t, again.playSteps)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(found.Violations, func(v finding.Violation) bool { return check.Of(v.ID) != check.Outcome }); i >= 0 {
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
