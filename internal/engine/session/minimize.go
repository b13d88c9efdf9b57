package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/internal/engine/shrink"
	"github.com/queueconform/queueconform/internal/report"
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
	rule, ok := rules.Of(t.Finding)
	return t.Concurrent() || ok && (rule == rules.Outcome || rule == rules.DataRace)
}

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
func retry(ctx context.Context, r Runner, t trace.Trace, opts driver.Options, tries int, wanted func(*driver.Result) bool) (kept driver.Result, found bool, err error) {
	for try := 0; try < tries && (try == 0 || ctx.Err() == nil); try++ {
		result, err := r.Run(t, opts)
		if found := err == nil && wanted(&result); found || err != nil || result.Skipped != "" || result.Abandoned {
			return result, found, err
		}
		if len(kept.Violations) == 0 {
			kept = result
		}
		if racy(t) {
			t.Schedule++
		}
	}
	return kept, false, nil
}

// hunt reproduces one finding.
type hunt struct {
	runner Runner
	id     string
	opts   driver.Options
	tries  int
}

func (h hunt) run(ctx context.Context, t trace.Trace) (driver.Result, bool) {
	t.Finding = h.id
	// A variant on which no queue can be constructed just does not reproduce.
	result, found, _ := retry(ctx, h.runner, t, h.opts, h.tries, func(r *driver.Result) bool { return r.Find(h.id) != nil })
	return result, found
}

// rate returns in how many of some runs a trace shows the finding, and how
// many it had time for. The schedule moves on by step from run to run.
func (h hunt) rate(ctx context.Context, t trace.Trace, runs int, step uint64) (hits, of int) {
	for h.tries = 1; of < runs && ctx.Err() == nil; of++ {
		t.Schedule += step
		if _, found := h.run(ctx, t); found {
			hits++
		}
	}
	return hits, of
}

func (h hunt) shrink(ctx context.Context, v driver.Violation, defaults trace.Features) trace.Trace {
	shrunk := shrink.Trace(v.Trace, defaults, func(t trace.Trace) (trace.Trace, bool) {
		if ctx.Err() != nil {
			return t, false
		}
		result, found := h.run(ctx, t)
		if !found {
			return t, false
		}
		// Almost any expect line fails once its steps are gone, so it has to fail in the same way.
		again := result.Find(h.id)
		return again.Trace, v.ID != rules.Expect.ID("unmet") || again.Got == v.Got
	})
	shrunk.Finding = v.ID
	return shrunk
}

// minimize shrinks a violation, and describes the result.
func (s *Session) minimize(ctx context.Context, r Runner, v driver.Violation) *finding {
	shrinking, cancel := context.WithTimeout(ctx, cmp.Or(s.opts.ShrinkTime, 15*time.Second))
	defer cancel()
	v.Trace.Finding = v.ID
	h := hunt{runner: r, id: v.ID, opts: s.RunOptions(), tries: 1}
	flaky := false
	if hangs(v.ID) {
		h.opts.Patience = 300 * time.Millisecond
	} else {
		hits, of := h.rate(shrinking, v.Trace, 5, 0)
		if flaky = hits < of || racy(v.Trace); hits == 0 {
			if hits, _ = h.rate(shrinking, v.Trace, sample, 1); hits == 0 {
				return seenOnce(v)
			}
		}
	}
	// One try for each variant goes a long way, since a schedule mostly gives the same interleaving.
	shrunk := v
	if shrunk.Trace = h.shrink(shrinking, shrunk, s.profile.Defaults()); flaky {
		h.tries = racyShrinkTries
		shrunk.Trace = h.shrink(shrinking, shrunk, s.profile.Defaults())
		h.tries = sample
	}
	needed := s.neededFeatures(ctx, h, shrunk.Trace)

	// The last run is patient and detailed. Should it not fail, the first sighting stands.
	h.opts.Patience, h.opts.Detail, h.tries = 0, true, triesFor(shrunk.Trace)
	result, found := h.run(ctx, shrunk.Trace)
	if !found {
		return seenOnce(v)
	}
	shrunk = *result.Find(h.id)
	h.opts.Detail = false
	f := &finding{}
	var reproduces string
	if !hangs(v.ID) {
		reproduces, f.rare = h.measure(ctx, shrunk.Trace)
	}
	shrunk.Trace.Features = needed
	f.Finding = describe(shrunk, result.Frames)
	f.Reproduces = reproduces
	return f
}

func seenOnce(v driver.Violation) *finding {
	f := &finding{Finding: describe(v, nil), rare: true}
	f.Reproduces = "not confirmed by another run, so the trace is not shrunk"
	return f
}

func hangs(id string) bool { return id == rules.Hang.ID("stuck") }

// neededFeatures returns the feature gates whose other value would hide the finding.
func (s *Session) neededFeatures(ctx context.Context, h hunt, t trace.Trace) trace.Features {
	needed := trace.Features{}
	for _, feature := range trace.KnownFeatures() {
		if !s.profile.Variable(feature) {
			continue
		}
		flipped := t.Clone()
		flipped.Features[feature] = !t.Features[feature]
		if _, found := h.run(ctx, flipped); !found {
			needed[feature] = t.Features[feature]
		}
	}
	return needed
}

// measure says how often a trace fails, unless a sequential one does every time.
func (h hunt) measure(ctx context.Context, t trace.Trace) (text string, rare bool) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	t.Finding = h.id
	hits, of := h.rate(ctx, t, flakyTries, 0)
	if !racy(t) && hits == of {
		return "", false
	}
	text, rare = fmt.Sprintf("in %d of %d runs", hits, of), hits*4 < of
	if racy(t) {
		hits, of = h.rate(ctx, t, sample, 1)
		text += fmt.Sprintf(" with this schedule, and %d of %d with others", hits, of)
	}
	return text, rare && hits*10 < of
}

func describe(v driver.Violation, frames []driver.Frame) report.Finding {
	rule, _ := rules.Of(v.ID)
	if v.Trace.Finding = v.ID; !racy(v.Trace) {
		v.Trace.Schedule = 0
	}
	if broke := slices.IndexFunc(frames, func(f driver.Frame) bool { return slices.Contains(f.Broke, v.ID) }); broke >= 0 {
		frames = frames[:broke+1]
	}
	return report.Finding{
		ID: v.ID, Rule: rule.String(), Sentence: rule.Sentence(),
		Message: fmt.Sprintf("%s: want %s, got %s", v.About, v.Want, v.Got), Details: v.Details,
		Steps: v.Trace.Len(), Trace: v.Trace.String(), Frames: frames,
	}
}
