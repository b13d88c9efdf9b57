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

// minimize shrinks a violation within its category, and describes the result. On an error it describes the unshrunk violation.
func (s *Session) minimize(ctx context.Context, r Runner, v check.Violation, job *shrinkJob) (*example, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var failure error
	rep := reproducer{runner: focusOn(r, v.ID, false), id: v.ID, opts: s.RunOptions(), scope: s.opts.Scope, tries: 1}
	rep.abort = func(err error) {
		failure = cmp.Or(failure, err)
		cancel()
	}
	rep.categorize = func(candidate *check.Violation) category {
		c, err := s.categorize(r, candidate)
		if err != nil {
			rep.abort(err)
		}
		return c
	}
	rep.sameBug = func(candidate *check.Violation) bool {
		// An undecided violation may change category: the aim is a trace short enough for the base to run.
		return candidate.Where == v.Where && job.sameBug(candidate) && (job.status == report.Undecided || rep.categorize(candidate) == job.category)
	}
	shrunk := s.shrinkAndConfirm(ctx, rep, v, job.category)
	// ErrStuck means that a trace has hung the target in this process. The finding is still good, and the next trace reports the error.
	if failure == nil || errors.Is(failure, ErrStuck) {
		return shrunk, nil
	}
	return s.unshrunk(job.category, v), fmt.Errorf("while shrinking %s: %w", v.ID, failure)
}

func (s *Session) shrinkAndConfirm(ctx context.Context, rep reproducer, v check.Violation, c category) *example {
	if v.Trace.Finding = v.ID; hangs(v.ID) {
		rep.opts.HangTimeout = 300 * time.Millisecond
	}
	// A whole system is slow. So a trace from the catalogue is not shrunk again, and its rate is measured only if it fails the run.
	catalogued := s.info.System != nil && c.hasExample(v.Trace)
	shortest, flaky := v.Trace, false
	if !catalogued {
		shortest, flaky = s.shorten(ctx, rep, v)
	}
	if flaky {
		rep.tries = scheduleTries
	}
	needed := s.neededFeatures(ctx, rep, shortest)
	if c.status == report.Undecided {
		shortest.Features = needed // The base may not support a feature gate that the finding does not need.
	}

	// The last run has the full hang timeout and records every step. It decides the finding's category.
	last := rep
	last.opts.HangTimeout, last.opts.Detail, last.tries = 0, true, triesFor(shortest)
	last.sameBug = func(candidate *check.Violation) bool { return candidate.Where == v.Where }
	if flaky {
		last.runner, last.tries = focusOn(rep.runner, v.ID, true), rareTries
	}
	result, found := last.run(ctx, shortest)
	if found == nil && shortest.String() != v.Trace.String() {
		needed = s.neededFeatures(ctx, rep, v.Trace)
		result, found = last.run(ctx, v.Trace)
	}
	if found == nil {
		f := s.unshrunk(c, v)
		// A report of the race detector needs no confirmation.
		f.unconfirmed = ctx.Err() == nil && check.Of(v.ID) != check.DataRace
		return f
	}
	shrunk := *cmp.Or(rep.find(&result), found)
	s.hideSkipped(result.Frames)
	f := &example{category: rep.categorize(&shrunk), pattern: check.PatternOf(&shrunk, needed)}
	measured := shrunk.Trace
	shrunk.Trace.Features = needed
	f.Finding = s.describe(shrunk, result.Frames)
	if !hangs(v.ID) && (!catalogued || c.status != report.Known) {
		rep.runner, rep.sameBug = targetOnly(rep.runner), last.sameBug
		f.Rate, f.Reproduces, f.rare = rep.measure(ctx, measured)
	}
	return f
}

// shorten shrinks a violation's trace. It returns the trace unshrunk if it never fails again.
func (s *Session) shorten(ctx context.Context, rep reproducer, v check.Violation) (shortest trace.Trace, flaky bool) {
	limit := 15 * time.Second
	if s.info.System != nil {
		limit *= 2
	}
	shrinking, cancel := context.WithTimeout(ctx, cmp.Or(s.opts.ShrinkTime, limit))
	defer cancel()
	quick := rep
	quick.opts.NoReordering, quick.opts.StopAt = true, v.ID
	if s.info.System != nil && !s.opts.InProcess {
		// A candidate may run into another bug that hangs, which must not use up the time.
		quick.opts.HangTimeout = cmp.Or(quick.opts.HangTimeout, 500*time.Millisecond)
	}
	if seeded(v.Trace) && s.info.TakesTurns && !hangs(v.ID) {
		v.Trace = quick.withTurns(shrinking, v.Trace)
	}
	recurs, flaky := quick.probe(shrinking, v.Trace)
	if !recurs {
		return v.Trace, flaky
	}
	shortest = quick.shrinkFully(shrinking, v, s.info, flaky)
	if !v.Trace.Concurrent() || hangs(v.ID) {
		return shortest, flaky
	}
	if flaky {
		rep.tries = scheduleTries
	}
	// With NoReordering, the trace may have shrunk into a different bug that needs no concurrency. If so, shrink again without it.
	if _, found := rep.run(ctx, shortest); found == nil {
		shortest = rep.shrinkFully(shrinking, v, s.info, flaky)
	}
	return shortest, flaky
}

func (s *Session) unshrunk(c category, v check.Violation) *example {
	f := &example{Finding: s.describe(v, nil), category: c, pattern: check.PatternOf(&v, nil), rare: true}
	f.Reproduces = "not confirmed by another run, so the trace is not shrunk"
	return f
}

func hangs(id string) bool { return id == check.Hang.ID("stuck") }

// neededFeatures returns the feature gates that the run sets explicitly, and the feature gates that the finding depends on.
func (s *Session) neededFeatures(ctx context.Context, rep reproducer, t trace.Trace) trace.Features {
	// A feature gate is needed only if flipping it makes the id disappear on the target. The base and the patterns do not count.
	rep.runner, rep.sameBug = targetOnly(rep.runner), func(*check.Violation) bool { return true }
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
		if _, found := rep.run(ctx, flipped); found == nil {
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
