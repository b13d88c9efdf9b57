package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/shrink"
	"github.com/queueconform/queueconform/trace"
)

// reproducer runs traces to see whether they show one particular violation.
type reproducer struct {
	runner Runner
	id     string
	opts   run.Options
	scope  capability.Scope
	tries  int
	// sameBug reports whether a violation with the right id also belongs to the bug that is being reproduced.
	sameBug    func(*check.Violation) bool
	categorize func(*check.Violation) category
	// abort stops all further runs. It is for errors of the adapter or the suite, which say nothing about the queue.
	abort func(error)
}

// find returns the wanted violation in a result, or nil.
func (rep reproducer) find(result *check.Result) *check.Violation {
	for i := range result.Violations {
		if v := &result.Violations[i]; v.ID == rep.id && rep.sameBug(v) {
			return v
		}
	}
	return nil
}

// run returns the result of a trace, and the wanted violation in that result, or nil. Callers must not call find again, because
// sameBug may run traces, and so may answer differently.
func (rep reproducer) run(ctx context.Context, t trace.Trace) (result check.Result, found *check.Violation) {
	t.Finding = rep.id
	result, _, err := retry(ctx, rep.runner, t, rep.opts, rep.tries, func(r *check.Result) bool {
		found = rep.find(r)
		return found != nil
	})
	// The target may refuse the settings of a simplified trace. That only means that the trace does not show the violation.
	if err != nil && !errors.Is(err, run.ErrNoQueue) {
		rep.abort(err)
	}
	return result, found
}

// rate runs a trace up to runs times, changing it with next before each run. It returns how many runs failed, and how many ran.
func (rep reproducer) rate(ctx context.Context, t trace.Trace, runs int, next func(trace.Trace) trace.Trace) (hits, of int) {
	for rep.tries = 1; of < runs && ctx.Err() == nil; of++ {
		t = next(t)
		if _, found := rep.run(ctx, t); found != nil {
			hits++
		}
	}
	return hits, of
}

func unchanged(t trace.Trace) trace.Trace { return t }

// measure finds out how often a trace fails. The text is empty if it always fails and does not depend on a schedule seed.
func (rep reproducer) measure(ctx context.Context, t trace.Trace) (rate *report.Rate, text string, rare bool) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	t.Finding = rep.id
	hits, of := rep.rate(ctx, t, flakyTries, unchanged)
	if hits*4 < of && !racy(t) {
		moreHits, more := rep.rate(ctx, t, rareTries, unchanged)
		hits, of = hits+moreHits, of+more
	}
	if of >= flakyTries {
		rate = &report.Rate{Failures: hits, Runs: of}
	}
	if hits == of && !seeded(t) {
		return rate, "", false
	}
	text = fmt.Sprintf("in %d of %d runs", hits, of)
	if !seeded(t) {
		// A race that does not always fail counts as rare, so that a later shrink looks for more reliable turns.
		return rate, text, racy(t) || hits*4 < of
	}
	rare = hits*4 < of
	hits, of = rep.rate(ctx, t, scheduleTries, rescheduled)
	return rate, text + fmt.Sprintf(" with this schedule, and in %d of %d with other schedules", hits, of), rare && hits*10 < of
}

// withTurns tries other schedules until the violation comes with explicit turns, which replay exactly. It returns t if none does.
func (rep reproducer) withTurns(ctx context.Context, t trace.Trace) trace.Trace {
	rep.tries = 1
	for candidate, try := t, 0; try < scheduleTries && ctx.Err() == nil; try++ {
		candidate = rescheduled(candidate)
		if _, found := rep.run(ctx, candidate); found != nil && !seeded(found.Trace) {
			return found.Trace
		}
	}
	return t
}

// probe reports whether a trace fails again at all, and whether it needs several tries to fail.
func (rep reproducer) probe(ctx context.Context, t trace.Trace) (recurs, flaky bool) {
	if hangs(rep.id) {
		return true, false // Each run of a hang would take the whole hang timeout.
	}
	hits, of := rep.rate(ctx, t, 5, unchanged)
	if hits > 0 {
		return true, hits < of || seeded(t)
	}
	hits, _ = rep.rate(ctx, t, scheduleTries, rescheduled)
	return hits > 0, true
}

// shrinkFully first tries each candidate trace once, which is cheap and does most of the work. It then retries a flaky trace's
// candidates.
func (rep reproducer) shrinkFully(ctx context.Context, v check.Violation, p capability.Info, flaky bool) trace.Trace {
	rep.tries = 1
	if v.Trace = rep.shrink(ctx, v, p); !flaky {
		return v.Trace
	}
	rep.tries = racyShrinkTries
	return rep.shrink(ctx, v, p)
}

func (rep reproducer) shrink(ctx context.Context, v check.Violation, p capability.Info) trace.Trace {
	shrunk := shrink.Trace(v.Trace, p, func(t trace.Trace) (trace.Trace, bool) {
		if ctx.Err() != nil || rep.opts.Without.Lacks(t) != "" || !rep.scope.Keeps(v.Trace, t) {
			return t, false
		}
		_, again := rep.run(ctx, t)
		if again == nil {
			return t, false
		}
		// Almost any expect line fails once the steps before it are removed, so it must also see the same wrong value.
		return again.Trace, v.ID != check.Expect.ID("unmet") || again.Got == v.Got
	})
	shrunk.Finding = v.ID
	return shrunk
}
