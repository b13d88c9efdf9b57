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

// hunt reproduces one finding.
type hunt struct {
	runner Runner
	id     string
	opts   run.Options
	scope  capability.Scope
	tries  int
	// keeps says whether a violation with the id is of the bug that is hunted.
	keeps    func(*check.Violation) bool
	classify func(*check.Violation) class
	// abort ends the hunt, on an error that says nothing about the target's queue.
	abort func(error)
}

// find returns the hunted violation in a result, or nil.
func (h hunt) find(result *check.Result) *check.Violation {
	for i := range result.Violations {
		if v := &result.Violations[i]; v.ID == h.id && h.keeps(v) {
			return v
		}
	}
	return nil
}

func (h hunt) run(ctx context.Context, t trace.Trace) (check.Result, bool) {
	t.Finding = h.id
	result, found, err := retry(ctx, h.runner, t, h.opts, h.tries, func(r *check.Result) bool { return h.find(r) != nil })
	// A variant on which no queue can be constructed just does not reproduce.
	if err != nil && !errors.Is(err, run.ErrNoQueue) {
		h.abort(err)
	}
	return result, found
}

// rate returns in how many of some runs a trace shows the finding, and how many it had time for. Next gives the trace of each run.
func (h hunt) rate(ctx context.Context, t trace.Trace, runs int, next func(trace.Trace) trace.Trace) (hits, of int) {
	for h.tries = 1; of < runs && ctx.Err() == nil; of++ {
		t = next(t)
		if _, found := h.run(ctx, t); found {
			hits++
		}
	}
	return hits, of
}

func same(t trace.Trace) trace.Trace { return t }

// measure says how often a trace fails. The text is empty if it does every time, and leaves nothing to a seed.
func (h hunt) measure(ctx context.Context, t trace.Trace) (rate *report.Rate, text string, rare bool) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	t.Finding = h.id
	hits, of := h.rate(ctx, t, flakyTries, same)
	if hits*4 < of && !racy(t) {
		moreHits, more := h.rate(ctx, t, rareTries, same)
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
		// Turns that do not always lead to the finding may be bettered.
		return rate, text, racy(t) || hits*4 < of
	}
	rare = hits*4 < of
	hits, of = h.rate(ctx, t, sample, rescheduled)
	return rate, text + fmt.Sprintf(" with this schedule, and %d of %d with others", hits, of), rare && hits*10 < of
}

// inTurns looks for turns that show what calls did in parallel, since those replay. Failing that it returns t.
func (h hunt) inTurns(ctx context.Context, t trace.Trace) trace.Trace {
	h.tries = 1
	for variant, try := t, 0; try < sample && ctx.Err() == nil; try++ {
		variant = rescheduled(variant)
		if result, found := h.run(ctx, variant); found && !seeded(h.find(&result).Trace) {
			return h.find(&result).Trace
		}
	}
	return t
}

// probe finds out whether a trace fails again at all, and whether it needs retries to.
func (h hunt) probe(ctx context.Context, t trace.Trace) (recurs, flaky bool) {
	if hangs(h.id) {
		return true, false // Each run would cost a whole wait.
	}
	hits, of := h.rate(ctx, t, 5, same)
	if hits > 0 {
		return true, hits < of || seeded(t)
	}
	hits, _ = h.rate(ctx, t, sample, rescheduled)
	return hits > 0, true
}

// shrinkFully starts with one try for each variant, which goes a long way, since most keep their interleaving.
func (h hunt) shrinkFully(ctx context.Context, v check.Violation, p capability.Info, flaky bool) trace.Trace {
	h.tries = 1
	if v.Trace = h.shrink(ctx, v, p); !flaky {
		return v.Trace
	}
	h.tries = racyShrinkTries
	return h.shrink(ctx, v, p)
}

func (h hunt) shrink(ctx context.Context, v check.Violation, p capability.Info) trace.Trace {
	shrunk := shrink.Trace(v.Trace, p, func(t trace.Trace) (trace.Trace, bool) {
		if ctx.Err() != nil || h.opts.Without.Lacks(t) != "" || !h.scope.Keeps(v.Trace, t) {
			return t, false
		}
		result, found := h.run(ctx, t)
		if !found {
			return t, false
		}
		// Almost any expect line fails once its steps are gone, so it has to fail in the same way.
		again := h.find(&result)
		return again.Trace, v.ID != check.Expect.ID("unmet") || again.Got == v.Got
	})
	shrunk.Finding = v.ID
	return shrunk
}
