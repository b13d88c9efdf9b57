package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// minimize shrinks a violation to one whose marks it keeps, and describes the result.
// With an error, it returns the violation as it is.
func (s *Session) minimize(ctx context.Context, r Runner, v finding.Violation, keeps func(marks.Set) bool) (*best, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	h := hunt{runner: r, id: v.ID, opts: s.RunOptions(), tries: 1, keeps: keeps}
	h.abort = func(err error) {
		failure = cmp.Or(failure, err)
		cancel()
	}
	shrunk := s.pursue(ctx, h, v)
	// A target that is stuck is this finding's doing, and the next trace says so.
	if failure == nil || errors.Is(failure, ErrStuck) {
		return shrunk, nil
	}
	return seenOnce(v), fmt.Errorf("while shrinking %s: %w", v.ID, failure)
}

func (s *Session) pursue(ctx context.Context, h hunt, v finding.Violation) *best {
	if v.Trace.Finding = v.ID; hangs(v.ID) {
		h.opts.Patience = 300 * time.Millisecond
	}
	shortest, recurs, flaky := s.shorten(ctx, h, v)
	if !recurs {
		return seenOnce(v)
	}
	if flaky {
		h.tries = sample
	}
	needed := s.neededFeatures(ctx, h, shortest)

	// The last run is patient and detailed. Should it not fail, the first sighting stands.
	h.opts.Patience, h.opts.Detail, h.tries = 0, true, triesFor(shortest)
	result, found := h.run(ctx, shortest)
	if !found {
		return seenOnce(v)
	}
	shrunk := *result.Find(h.id)
	s.unmark(result.Frames)
	h.opts.Detail = false
	f := &best{marks: shrunk.Marks}
	var reproduces string
	if !hangs(v.ID) {
		reproduces, f.rare = h.measure(ctx, shrunk.Trace)
	}
	var trait string
	if reproduces == "" {
		trait = s.explainingTrait(ctx, h.runner, shrunk)
	}
	shrunk.Trace.Features = needed
	f.Finding = describe(shrunk, result.Frames)
	f.Reproduces, f.Trait = reproduces, trait
	return f
}

// shorten shrinks a violation's trace, if it recurs at all.
func (s *Session) shorten(ctx context.Context, h hunt, v finding.Violation) (shortest trace.Trace, recurs, flaky bool) {
	shrinking, cancel := context.WithTimeout(ctx, cmp.Or(s.opts.ShrinkTime, 15*time.Second))
	defer cancel()
	hasty := h
	hasty.opts.Hasty = true
	if seeded(v.Trace) && s.profile.TakesTurns && !hangs(v.ID) {
		v.Trace = hasty.inTurns(shrinking, v.Trace)
	}
	if recurs, flaky = hasty.probe(shrinking, v.Trace); !recurs {
		return v.Trace, false, flaky
	}
	shortest = hasty.shrinkFully(shrinking, v, s.profile, flaky)
	if !v.Trace.Concurrent() || hangs(v.ID) {
		return shortest, true, flaky
	}
	if flaky {
		h.tries = sample
	}
	// In haste the trace may have turned into a fault that needs no concurrency.
	if _, found := h.run(ctx, shortest); !found {
		shortest = h.shrinkFully(shrinking, v, s.profile, flaky)
	}
	return shortest, true, flaky
}

func unshrunk(v finding.Violation) *best {
	return &best{Finding: describe(v, nil), marks: v.Marks, rare: true}
}

func seenOnce(v finding.Violation) *best {
	f := unshrunk(v)
	f.Reproduces = "not confirmed by another run, so the trace is not shrunk"
	return f
}

func hangs(id string) bool { return id == check.Hang.ID("stuck") }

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

func describe(v finding.Violation, frames []finding.Frame) report.Finding {
	rule := check.Of(v.ID)
	if v.Trace.Finding = v.ID; !racy(v.Trace) {
		v.Trace.Schedule = 0
	}
	if broke := slices.IndexFunc(frames, func(f finding.Frame) bool { return slices.Contains(f.Broke, v.ID) }); broke >= 0 {
		frames = frames[:broke+1]
	}
	return report.Finding{
		ID: v.ID, Rule: rule.Name, Plugin: check.PluginOf(v.ID), Sentence: rule.Sentence,
		Message: v.Message(), Details: v.Details, Evidence: v.Evidence,
		Steps: v.Trace.Len(), Trace: v.Trace.String(), Frames: frames,
	}
}
