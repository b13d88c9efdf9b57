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

// comparison is what a session with a base keeps beside its own findings.
type comparison struct {
	name string
	// session has the two targets the other way round, so its new findings are those that only the base has.
	session *Session
	// examined counts, by id, the failures of the base alone that have been looked into.
	examined map[string]int
	// undecided counts the failures on whose own trace the base had no answer.
	undecided int
}

// CompareWith gives the session a base, which may have some upstream bugs. Its runners must then be of type [Pair].
func (s *Session) CompareWith(name string, p capability.Info, bugs []check.Bug) error {
	if (p.System == nil) != (s.info.System == nil) {
		return fmt.Errorf("%s can run none of the target's traces: one is a queue, and the other a scheduler with its plugins", name)
	}
	mirror, err := New(p, Options{Scope: s.opts.Scope, Bugs: bugs, OtherRules: s.opts.OtherRules, ShrinkTime: s.opts.ShrinkTime})
	if err != nil {
		return err
	}
	s.base, s.other, mirror.other = &comparison{name: name, session: mirror, examined: map[string]int{}}, mirror, s
	return nil
}

// baseAlone returns the base's result on a trace that it may fail in a way of its own, and a runner with the two the other way round.
func (s *Session) baseAlone(r Runner, t trace.Trace, ids []string, detail bool) (check.Result, Runner, error) {
	p, ok := r.(Pair)
	if !ok || !s.examines(ids) {
		return check.Result{}, r, nil
	}
	swapped, opts := Pair{Target: p.Base, Base: p.Target}, s.RunOptions()
	opts.Detail = detail
	result, err := swapped.Run(t, opts)
	result.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return v.OnBase != check.NotShared || s.skips(v.ID) })
	return result, swapped, err
}

// examines rations the work on what only the base has, since that decides no verdict.
func (s *Session) examines(ids []string) (some bool) {
	const atOnce, tracesForEach = 10, 200
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, id := range ids {
		if !s.skips(id) && s.base.examined[id] < atOnce+s.tally.Traces/tracesForEach {
			s.base.examined[id]++
			some = true
		}
	}
	return some
}

// Take records the failures of a trace, and those that only the base has on it.
func (s *Session) Take(ctx context.Context, r Runner, t trace.Trace, result check.Result) error {
	if err := s.Record(ctx, r, result.Violations); err != nil || len(result.BaseOnly) == 0 {
		return err
	}
	onBase, swapped, err := s.baseAlone(r, t, result.BaseOnly, false)
	if err != nil {
		return err
	}
	return s.base.session.Record(ctx, swapped, onBase.Violations)
}

// addTo enters the comparison in a report.
func (c *comparison) addTo(r *report.Report) {
	r.Base, r.BaseUndecided = c.name, c.undecided
	for _, f := range c.session.Report(c.name).Findings {
		if f.Status == report.New {
			f.Status = report.BaseOnly
			r.Findings = append(r.Findings, f)
		}
	}
}
