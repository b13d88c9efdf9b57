package session

import (
	"context"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

const (
	// A race needs many tries to show. A sequential finding needs a few, since it can depend on map iteration order.
	racyTries, flakyTries = 500, 20
	// racyShrinkTries is lower than racyTries, so that the shrinker keeps only traces that fail often.
	racyShrinkTries = 30
	// rareTries is enough to reproduce a violation that shows in one run out of a hundred.
	rareTries = 1000
	// scheduleTries is how many schedules are tried to reproduce a race, or to measure how often it fails.
	scheduleTries = 100
)

func racy(t trace.Trace) bool {
	rule := check.Of(t.Finding)
	return t.Concurrent() || rule == check.RaceOutcome || rule == check.DataRace
}

// seeded reports whether a trace's interleaving comes from a schedule seed instead of explicit turns, and so can vary.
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

// retry runs a trace until wanted accepts the result, with a new schedule each time if the trace is a race. If no result is
// accepted, it returns the first result that has a violation, or else the last result.
func retry(ctx context.Context, r Runner, t trace.Trace, opts run.Options, tries int, wanted func(*check.Result) bool) (kept check.Result, found bool, err error) {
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

// rescheduled returns a copy of the trace with the next schedule seed, and without its explicit turns.
func rescheduled(t trace.Trace) trace.Trace {
	t = t.Clone()
	t.Schedule++
	for i := range t.Steps {
		t.Steps[i].Turns = nil
	}
	return t
}
