package session

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/trace"
)

const (
	// A race needs many tries. A sequential finding needs a few, since a queue may walk a map.
	racyTries, flakyTries = 500, 20
	// racyShrinkTries is lower, so that shrinking keeps to variants that fail often.
	racyShrinkTries = 30
	// sample is the number of runs over which a finding's rate is measured.
	sample = 100
)

func racy(t trace.Trace) bool {
	rule := check.Of(t.Finding)
	return t.Concurrent() || rule == check.Outcome || rule == check.DataRace
}

// seeded reports whether a trace leaves its interleaving to a seed, and so to chance.
func seeded(t trace.Trace) bool { return racy(t) && t.Schedule != 0 }

func triesFor(t trace.Trace) int {
	switch {
	case racy(t):
		return racyTries
	case t.Finding != "":
		return flakyTries
	default:
		return 1
	}
}

// retry runs a trace, under one schedule after another, until a result is the one wanted.
// Failing that, it returns the first result with a violation, or else the last.
func retry(ctx context.Context, r Runner, t trace.Trace, opts driver.Options, tries int, wanted func(*finding.Result) bool) (kept finding.Result, found bool, err error) {
	for try := 0; try < tries && (try == 0 || ctx.Err() == nil); try++ {
		result, err := r.Run(t, opts)
		if found := err == nil && wanted(&result); found || err != nil || result.Skipped != "" || result.Abandoned {
			return result, found, err
		}
		if len(kept.Violations) == 0 {
			kept = result
		}
		if racy(t) {
			t = rescheduled(t)
		}
	}
	return kept, false, nil
}

// rescheduled returns the trace under the next seed, in place of its turns.
func rescheduled(t trace.Trace) trace.Trace {
	t = t.Clone()
	t.Schedule++
	for i := range t.Steps {
		t.Steps[i].Turns = nil
	}
	return t
}

// hunt reproduces one finding.
type hunt struct {
	runner Runner
	id     string
	opts   driver.Options
	tries  int
	// keeps says whether a violation with the id is of the fault that is hunted.
	keeps func(marks.Set) bool
	// abort ends the hunt, on an error that says nothing about the target's queue.
	abort func(error)
}

// find returns the hunted violation in a result, or nil.
func (h hunt) find(result *finding.Result) *finding.Violation {
	v := result.Find(h.id)
	if v == nil || !h.keeps(v.Marks) {
		return nil
	}
	return v
}

func (h hunt) run(ctx context.Context, t trace.Trace) (finding.Result, bool) {
	t.Finding = h.id
	result, found, err := retry(ctx, h.runner, t, h.opts, h.tries, func(r *finding.Result) bool { return h.find(r) != nil })
	// A variant on which no queue can be constructed just does not reproduce.
	if err != nil && !errors.Is(err, driver.ErrNoQueue) {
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

// measure says how often a trace fails, unless it does every time and leaves nothing to a seed.
func (h hunt) measure(ctx context.Context, t trace.Trace) (text string, rare bool) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	t.Finding = h.id
	hits, of := h.rate(ctx, t, flakyTries, same)
	if hits == of && !seeded(t) {
		return "", false
	}
	text = fmt.Sprintf("in %d of %d runs", hits, of)
	if !seeded(t) {
		// Turns that do not always lead to the finding may be bettered.
		return text, racy(t) || hits*4 < of
	}
	rare = hits*4 < of
	hits, of = h.rate(ctx, t, sample, rescheduled)
	return text + fmt.Sprintf(" with this schedule, and %d of %d with others", hits, of), rare && hits*10 < of
}
