package session

import (
	"context"
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// comparison holds the state of a run with --base.
type comparison struct {
	name string
	// session runs with target and base swapped, so its new findings are the findings that only the base has.
	session *Session
	// examined counts, by id, the base-only violations that the run has tried to reproduce.
	examined map[string]int
	// undecided counts the violations whose unshrunk trace the base could not run as far as the failing step.
	undecided int
}

// CompareWith sets the session's base, and the upstream bugs of the base's release. Every runner must then be a [Pair].
func (s *Session) CompareWith(name string, p capability.Info, bugs []check.Bug) error {
	if (p.System == nil) != (s.info.System == nil) {
		return fmt.Errorf("%s cannot be compared with the target: one of the two is a queue, and the other is a whole system", name)
	}
	swapped, err := New(p, Options{Scope: s.opts.Scope, Bugs: bugs, OtherRules: s.opts.OtherRules, ShrinkTime: s.opts.ShrinkTime})
	if err != nil {
		return err
	}
	s.base, s.other, swapped.other = &comparison{name: name, session: swapped, examined: map[string]int{}}, swapped, s
	return nil
}

// baseOnlyResult runs a trace with target and base swapped. It returns the violations that only the base has, and the swapped runner.
func (s *Session) baseOnlyResult(r Runner, t trace.Trace, ids []string, detail bool) (check.Result, Runner, error) {
	p, ok := r.(Pair)
	if !ok || !s.shouldExamine(ids) {
		return check.Result{}, r, nil
	}
	swapped, opts := Pair{Target: p.Base, Base: p.Target}, s.RunOptions()
	opts.Detail = detail
	result, err := swapped.Run(t, opts)
	result.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return v.OnBase != check.NotShared || s.skips(v.ID) })
	return result, swapped, err
}

// shouldExamine limits the work on base-only violations, since they cannot change the verdict. It counts the ids that it allows.
func (s *Session) shouldExamine(ids []string) (some bool) {
	const initial, tracesPerExtra = 10, 200
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		if !s.skips(id) && s.base.examined[id] < initial+s.tally.Traces/tracesPerExtra {
			s.base.examined[id]++
			some = true
		}
	}
	return some
}

// RecordResult is like [Session.Record] for a trace's result. It also records the violations that only the base has.
func (s *Session) RecordResult(ctx context.Context, r Runner, t trace.Trace, result check.Result) error {
	if err := s.Record(ctx, r, result.Violations); err != nil || len(result.BaseOnly) == 0 {
		return err
	}
	onBase, swapped, err := s.baseOnlyResult(r, t, result.BaseOnly, false)
	if err != nil {
		return err
	}
	return s.base.session.Record(ctx, swapped, onBase.Violations)
}

// addTo adds the base's name and the base-only findings to a report.
func (c *comparison) addTo(r *report.Report) {
	r.Base, r.BaseUndecided = c.name, c.undecided
	for _, f := range c.session.Report(c.name).Findings {
		if f.Status == report.New {
			f.Status = report.BaseOnly
			r.Findings = append(r.Findings, f)
		}
	}
}
