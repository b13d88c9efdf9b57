package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// minimize shrinks a failure within its class, and describes the result. With an error, it returns the failure as it is.
func (s *Session) minimize(ctx context.Context, r Runner, v check.Violation, job *shrinkJob) (*best, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	h := hunt{runner: about(r, v.ID, false), id: v.ID, opts: s.RunOptions(), scope: s.opts.Scope, tries: 1}
	h.abort = func(err error) {
		failure = cmp.Or(failure, err)
		cancel()
	}
	h.classify = func(variant *check.Violation) class {
		c, err := s.classify(r, variant)
		if err != nil {
			h.abort(err)
		}
		return c
	}
	h.keeps = func(variant *check.Violation) bool {
		// A failure that the base cannot decide is shrunk so that it can.
		return variant.Where == v.Where && job.keeps(variant) && (job.status == report.Undecided || h.classify(variant) == job.class)
	}
	shrunk := s.pursue(ctx, h, v, job.class)
	// A target that is stuck is this finding's doing, and the next trace says so.
	if failure == nil || errors.Is(failure, ErrStuck) {
		return shrunk, nil
	}
	return s.unshrunk(job.class, v), fmt.Errorf("while shrinking %s: %w", v.ID, failure)
}

func (s *Session) pursue(ctx context.Context, h hunt, v check.Violation, c class) *best {
	if v.Trace.Finding = v.ID; hangs(v.ID) {
		h.opts.HangTimeout = 300 * time.Millisecond
	}
	shortest, flaky := s.shorten(ctx, h, v)
	if flaky {
		h.tries = sample
	}
	needed := s.neededFeatures(ctx, h, shortest)
	if c.status == report.Undecided {
		shortest.Features = needed // The base may lack a feature gate that does not matter.
	}

	// The last run is patient and detailed, and its word on the class stands.
	last := h
	last.opts.HangTimeout, last.opts.Detail, last.tries = 0, true, triesFor(shortest)
	last.keeps = func(variant *check.Violation) bool { return variant.Where == v.Where }
	if flaky {
		last.runner, last.tries = about(h.runner, v.ID, true), rareTries
	}
	result, found := last.run(ctx, shortest)
	if !found && shortest.String() != v.Trace.String() {
		result, found = last.run(ctx, v.Trace)
	}
	if !found {
		f := s.unshrunk(c, v)
		// The race detector's word needs no second run.
		f.unconfirmed = ctx.Err() == nil && check.Of(v.ID) != check.DataRace
		return f
	}
	shrunk := *cmp.Or(h.find(&result), last.find(&result))
	s.unmark(result.Frames)
	f := &best{class: h.classify(&shrunk), pattern: check.PatternOf(&shrunk, needed)}
	measured := shrunk.Trace
	shrunk.Trace.Features = needed
	f.Finding = s.describe(shrunk, result.Frames)
	if !hangs(v.ID) {
		h.runner, h.keeps = alone(h.runner), last.keeps
		f.Rate, f.Reproduces, f.rare = h.measure(ctx, measured)
	}
	return f
}

// shorten shrinks a failure's trace, if it recurs at all.
func (s *Session) shorten(ctx context.Context, h hunt, v check.Violation) (shortest trace.Trace, flaky bool) {
	shrinking, cancel := context.WithTimeout(ctx, cmp.Or(s.opts.ShrinkTime, 15*time.Second))
	defer cancel()
	hasty := h
	hasty.opts.NoReordering = true
	if seeded(v.Trace) && s.info.TakesTurns && !hangs(v.ID) {
		v.Trace = hasty.inTurns(shrinking, v.Trace)
	}
	recurs, flaky := hasty.probe(shrinking, v.Trace)
	if !recurs {
		return v.Trace, flaky
	}
	shortest = hasty.shrinkFully(shrinking, v, s.info, flaky)
	if !v.Trace.Concurrent() || hangs(v.ID) {
		return shortest, flaky
	}
	if flaky {
		h.tries = sample
	}
	// In haste the trace may have turned into a bug that needs no concurrency.
	if _, found := h.run(ctx, shortest); !found {
		shortest = h.shrinkFully(shrinking, v, s.info, flaky)
	}
	return shortest, flaky
}

func (s *Session) unshrunk(c class, v check.Violation) *best {
	f := &best{Finding: s.describe(v, nil), class: c, pattern: check.PatternOf(&v, nil), rare: true}
	f.Reproduces = "not confirmed by another run, so the trace is not shrunk"
	return f
}

func hangs(id string) bool { return id == check.Hang.ID("stuck") }

// neededFeatures returns the feature gates that the run fixes, and those whose other value would hide the finding.
func (s *Session) neededFeatures(ctx context.Context, h hunt, t trace.Trace) trace.Features {
	// Only the target is asked, and only for the id: a gate is not needed just because the base or a pattern tells its values apart.
	h.runner, h.keeps = alone(h.runner), func(*check.Violation) bool { return true }
	has := s.info.Defaults()
	maps.Copy(has, t.Features)
	needed := trace.Features{}
	for _, feature := range trace.KnownFeatures() {
		if !s.info.Variable(feature) {
			continue
		}
		if _, fixed := s.opts.Scope.Features[feature]; fixed {
			needed[feature] = has[feature]
			continue
		}
		flipped := t
		flipped.Features = maps.Clone(has)
		flipped.Features[feature] = !has[feature]
		if _, found := h.run(ctx, flipped); !found {
			needed[feature] = has[feature]
		}
	}
	return needed
}

func (s *Session) describe(v check.Violation, frames []check.Frame) report.Finding {
	rule := s.rules.Of(v.ID)
	if v.Trace.Finding = v.ID; !racy(v.Trace) {
		v.Trace.Schedule = 0
	}
	if broke := slices.IndexFunc(frames, func(f check.Frame) bool { return slices.Contains(f.Broke, v.ID) }); broke >= 0 {
		frames = frames[:broke+1]
	}
	return report.Finding{
		ID: v.ID, Rule: rule.Name, Plugin: v.Plugin, Sentence: rule.Sentence, Severity: check.SeverityOf(v.ID),
		Message: v.Message(), Where: v.Where, Details: v.Details, Evidence: v.Evidence,
		Steps: v.Trace.Len(), Trace: v.Trace.String(), Frames: frames, InDrain: v.InDrain,
	}
}
