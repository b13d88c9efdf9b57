package driver

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/internal/orders"
	"github.com/queueconform/queueconform/trace"
)

// blameSequence runs the steps of a batch that broke a rule one by one, in each
// order. If that breaks a rule too, the fault needs no concurrency and is reported as it is.
func (d *Driver) blameSequence(t *testing.T, r *run, result *Result) {
	// Blame among closed gates can vary from run to run, so each order gets a few tries.
	const tries = 4
	ofBatch := slices.IndexFunc(result.Violations, func(v Violation) bool { return ruleOf(v) == rules.Outcome || ruleOf(v) == rules.Error })
	if ofBatch < 0 {
		return
	}
	prefix, steps := r.unexplained.serial(result.Idle)
	for order := range orders.Of(steps) {
		serial := r.trace
		serial.Steps = slices.Concat(prefix, order)
		for range tries {
			again := d.newRun(serial, serial.Features, r.opts)
			again.judgeFrom = len(prefix)
			found := again.supervise(t, func() {
				if again.open() == nil {
					again.playSteps()
				}
			})
			if i := slices.IndexFunc(found.Violations, func(v Violation) bool { return ruleOf(v) != rules.Outcome }); i >= 0 {
				result.Violations[ofBatch], result.Abandoned = found.Violations[i], found.Abandoned
				return
			}
		}
	}
}

// serial returns the steps before a batch, and its own as plain steps. A pop that was waiting counts as its own.
func (b *batch) serial(idle []int) (prefix, steps []trace.Step) {
	prefix, steps = slices.Clone(b.prefix), slices.Clone(b.steps)
	for i := len(prefix) - 1; b.waiting && i >= 0; i-- {
		if prefix[i].Op != trace.Pop {
			continue
		}
		// Any pop after the one that waited did nothing.
		if prefix = slices.Delete(prefix, i, i+1); !slices.Contains(idle, i) {
			steps = append(steps, trace.Step{Op: trace.Pop})
			break
		}
	}
	for i := range steps {
		steps[i].Concurrent, steps[i].Wait = false, false
	}
	return prefix, steps
}

func ruleOf(v Violation) rules.Rule {
	rule, _ := rules.Of(v.ID)
	return rule
}
