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

// class is what a run makes of a failure. Shrinking never moves a failure to another class,
// so a new bug cannot turn into a known bug on the way.
type class struct {
	id, where string
	// bug is the upstream bug that the failure matches, or nil.
	bug     *check.Bug
	status  report.Status
	knownBy report.KnownBy
	// entry is the known finding that the failure matches, or nil.
	entry *entry
}

// classify decides whether a failure is new. Entries and bugs do not change after [Session.Prepare], so it needs no lock.
func (s *Session) classify(r Runner, v *check.Violation) (class, error) {
	for _, e := range s.entries {
		if e.pattern != nil && e.pattern.Fits(v) {
			return e.class, nil
		}
	}
	bug, err := s.bugOf(r, v)
	// If the base has the bug too and still does not fail here, the cause may be another.
	if bug != nil && v.OnBase == check.NotShared && s.other != nil && s.other.has(bug) {
		bug = nil
	}
	c := class{id: v.ID, where: v.Where, bug: bug, status: report.Known}
	switch {
	case slices.Contains(s.opts.KnownIDs, v.ID):
		c.knownBy = report.ByID
	case v.OnBase == check.Shared:
		c.knownBy = report.ByBase
	case bug != nil && s.opts.KnownUpstream:
		c.knownBy = report.ByCatalogue
	case bug != nil && slices.ContainsFunc(s.entries, func(e *entry) bool { return e.class.bug == bug }):
		c.knownBy = report.ByFile
	case v.OnBase == check.Undecided:
		c.status = report.Undecided
	default:
		c.status = report.New
	}
	return c, err
}

// upstream holds the patterns of the upstream bugs that the target has been seen to have, and the bug of each pattern.
type upstream struct {
	patterns check.Filter
	bugs     []*check.Bug
}

func (s *Session) has(bug *check.Bug) bool {
	return slices.ContainsFunc(s.upstream.bugs, func(other *check.Bug) bool { return other.Name == bug.Name })
}

func (s *Session) bugOf(r Runner, v *check.Violation) (*check.Bug, error) {
	i, err := s.upstream.patterns.Match(v, s.plainRuns(r))
	if i < 0 || err != nil {
		return nil, err
	}
	return s.upstream.bugs[i], nil
}

func (s *Session) plainRuns(r Runner) func(trace.Trace) (check.Result, error) {
	return func(t trace.Trace) (check.Result, error) { return alone(r).Run(t, s.RunOptions()) }
}

// findUpstreamBugs keeps the bugs whose own traces fail on the target. A fork may have fixed any of them.
// These runs count for nothing, so that a search with no corpus finds only what its own traces reach.
func (s *Session) findUpstreamBugs(ctx context.Context, r Runner) error {
	for i := range s.opts.Bugs {
		bug := &s.opts.Bugs[i]
		present, err := s.shows(ctx, r, bug)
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

func (s *Session) shows(ctx context.Context, r Runner, bug *check.Bug) (bool, error) {
	// The run's own limits would only keep a trace from showing its bug.
	opts := run.Options{Scheduler: s.opts.Scope.Scheduler}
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
