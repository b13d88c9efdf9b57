package session

import (
	"context"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

const (
	// A race needs many tries. A sequential finding needs a few, since a queue may walk a map.
	racyTries, flakyTries = 500, 20
	// racyShrinkTries is lower, so that shrinking keeps to variants that fail often.
	racyShrinkTries = 30
	// rareTries is enough to see a failure again that shows in one run of a hundred.
	rareTries = 1000
	// sample is the number of runs over which a finding's rate is measured.
	sample = 100
)

func racy(t trace.Trace) bool {
	rule := check.Of(t.Finding)
	return t.Concurrent() || rule == check.RaceOutcome || rule == check.DataRace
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

// rescheduled returns the trace under the next seed, in place of its turns.
func rescheduled(t trace.Trace) trace.Trace {
	t = t.Clone()
	t.Schedule++
	for i := range t.Steps {
		t.Steps[i].Turns = nil
	}
	return t
}
