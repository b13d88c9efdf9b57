package session

import (
	"context"
	"errors"
	"slices"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/trace"
)

// category says which bug a violation belongs to, and whether it is new or known. The shrinker keeps a violation in its category,
// so that the trace of a new bug cannot shrink into the trace of a known bug.
type category struct {
	id, where string
	// bug is the bug of the catalogue that the violation matches, or nil.
	bug     *check.Bug
	status  report.Status
	knownBy report.KnownBy
	// known is the user's known finding that the violation matches, or nil.
	known *knownFinding
}

// hasExample reports whether a trace is the start of one of the traces that the catalogue gives for the category's bug.
func (c category) hasExample(t trace.Trace) bool {
	return c.bug != nil && slices.ContainsFunc(c.bug.Traces, func(example trace.Trace) bool {
		start := example.Steps[:min(len(t.Steps), len(example.Steps))]
		return slices.EqualFunc(start, t.Steps, func(a, b trace.Step) bool { return a.String() == b.String() })
	})
}

// categorize decides whether a violation is new. It takes no lock: known findings and bugs are fixed after [Session.Prepare].
func (s *Session) categorize(r Runner, v *check.Violation) (category, error) {
	for _, k := range s.known {
		if k.pattern != nil && k.pattern.Fits(v) {
			return k.category, nil
		}
	}
	bug, err := s.bugOf(r, v)
	// The base has this bug too, yet passes this trace. So the violation may have a different cause.
	if bug != nil && v.OnBase == check.NotShared && s.other != nil && s.other.hasBug(bug) {
		bug = nil
	}
	c := category{id: v.ID, where: v.Where, bug: bug, status: report.Known}
	switch {
	case slices.Contains(s.opts.KnownIDs, v.ID):
		c.knownBy = report.ByID
	case v.OnBase == check.Shared:
		c.knownBy = report.ByBase
	case bug != nil && s.opts.KnownUpstream:
		c.knownBy = report.ByCatalogue
	case bug != nil && slices.ContainsFunc(s.known, func(k *knownFinding) bool { return k.category.bug == bug }):
		c.knownBy = report.ByFile
	case v.OnBase == check.Undecided:
		c.status = report.Undecided
	default:
		c.status = report.New
	}
	return c, err
}

// upstreamBugs holds the bugs of the catalogue that the target really has. patterns[i] belongs to bugs[i].
type upstreamBugs struct {
	patterns check.Filter
	bugs     []*check.Bug
}

func (s *Session) hasBug(bug *check.Bug) bool {
	return slices.ContainsFunc(s.upstream.bugs, func(other *check.Bug) bool { return other.Name == bug.Name })
}

// lacksBugOf reports whether a trace is the catalogue's example of a bug that the target does not have.
func (s *Session) lacksBugOf(t trace.Trace) bool {
	return slices.ContainsFunc(s.opts.Bugs, func(bug check.Bug) bool { return !s.hasBug(&bug) && category{bug: &bug}.hasExample(t) })
}

func (s *Session) bugOf(r Runner, v *check.Violation) (*check.Bug, error) {
	i, err := s.upstream.patterns.Match(v, s.runOnTarget(r))
	if i < 0 || err != nil {
		return nil, err
	}
	return s.upstream.bugs[i], nil
}

func (s *Session) runOnTarget(r Runner) func(trace.Trace) (check.Result, error) {
	return func(t trace.Trace) (check.Result, error) { return targetOnly(r).Run(t, s.RunOptions()) }
}

// findUpstreamBugs replays the catalogue's example traces to see which bugs the target has, since a fork may have fixed some.
// These replays are not reported, so that a run with --no-corpus finds only what its random traces reach.
func (s *Session) findUpstreamBugs(ctx context.Context, r Runner) error {
	for i := range s.opts.Bugs {
		bug := &s.opts.Bugs[i]
		present, err := s.targetHasBug(ctx, r, bug)
		if err != nil {
			return err
		}
		if present {
			s.upstream.patterns = append(s.upstream.patterns, bug.Patterns...)
			s.upstream.bugs = append(s.upstream.bugs, slices.Repeat([]*check.Bug{bug}, len(bug.Patterns))...)
		}
	}
	return nil
}

func (s *Session) targetHasBug(ctx context.Context, r Runner, bug *check.Bug) (bool, error) {
	// Ignore --without, --invariants and --feature-gates, which could hide the bug.
	opts := run.Options{Scheduler: s.opts.Scope.Scheduler, HangTimeout: s.hangTimeout()}
	runTrace := func(t trace.Trace) (check.Result, error) { return r.Run(t, opts) }
	matches := func(v check.Violation) bool {
		i, err := bug.Patterns.Match(&v, runTrace)
		return i >= 0 && err == nil
	}
	for _, t := range bug.Traces {
		if t.Concurrent() && !s.opts.Scope.Concurrent {
			continue
		}
		_, found, err := retry(ctx, r, t, opts, max(triesFor(t), flakyTries), func(result *check.Result) bool {
			return slices.ContainsFunc(result.Violations, matches)
		})
		if found || err != nil && !errors.Is(err, run.ErrNoQueue) {
			return found, err
		}
	}
	return false, nil
}
