package session

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// entry is a known finding that a user has stored.
type entry struct {
	File
	// pattern is nil unless the entry's trace has failed in this run. Without one the entry accepts nothing.
	pattern *check.Pattern
	class   class
	fixed   bool
}

// way is the same for the entry in every shard, whether or not it failed there.
func (e *entry) way() string { return "the entry " + e.Path }

// checkKnown replays the known findings. It returns the failures of their traces that are not the entries' own.
func (s *Session) checkKnown(ctx context.Context, r Runner) (others []check.Violation, err error) {
	for _, file := range s.opts.Known {
		if reason := s.outOfReach(file.Trace.Finding); reason != "" {
			s.skip(file, reason)
			continue
		}
		more, err := s.checkEntry(ctx, r, file)
		if others = append(others, more...); err != nil || ctx.Err() != nil {
			return others, err
		}
	}
	return others, nil
}

// outOfReach explains why the run could not see a finding with an id, or returns "".
func (s *Session) outOfReach(id string) string {
	switch rule := s.rules.Of(id); {
	case id == "":
		return ""
	case rule == nil:
		return "the target has no rule " + check.RuleName(id)
	case s.skips(id):
		return "the run skips " + rule.Name
	case s.opts.InProcess && (hangs(id) || id == check.Panic.ID("in-background")):
		return "it would end this test; conform can replay it"
	default:
		return s.beyond(rule)
	}
}

func (s *Session) checkEntry(ctx context.Context, r Runner, file File) (others []check.Violation, err error) {
	id, cutShort := file.Trace.Finding, false
	result, err := s.replay(ctx, r, file, file.tries(), func(result *check.Result) bool {
		cutShort = cutShort || result.Tally.EndedEarly > 0
		return result.Find(id) != nil || id == "" && fails(result)
	})
	if err != nil || result.Skipped != "" || ctx.Err() != nil {
		return nil, err
	}
	for _, v := range result.Violations {
		if !file.shows(&v) {
			others = append(others, v)
		} else if err := s.accept(r, file, v); err != nil {
			return nil, err
		}
	}
	switch {
	case len(others) < len(result.Violations):
	case id == "" && len(others) > 0:
		s.skip(file, fmt.Sprintf("it does not say what it is known for; to accept what it shows, put the line %q at its top", "finding "+others[0].ID))
	case result.Find(id) != nil:
		s.skip(file, "it now fails at an earlier step, or crashes in another way, so it accepts nothing")
	case cutShort:
		s.skip(file, "another failure ends it early, so it accepts nothing")
	case !slices.Equal(file.Flags, s.opts.Scope.ReplayFlags()) || len(s.opts.Scope.Without) > 0:
		s.skip(file, "it does not fail, perhaps because of this run's flags, so it accepts nothing")
	case file.Trace.HasTurns() && !s.info.TakesTurns:
		s.skip(file, "it is a race, which only conform --race can replay")
	default:
		s.entries = append(s.entries, &entry{File: file, fixed: true})
	}
	return others, nil
}

// tries says how often an entry's trace must pass before its bug counts as fixed.
// At the recorded rate, it would by then have failed twenty times.
func (f File) tries() int {
	const wantedFailures, unknownRate, most = 20, 1000, 10_000
	if f.Rate == nil {
		return unknownRate
	}
	return min(max(wantedFailures*f.Rate.Runs/max(f.Rate.Failures, 1), triesFor(f.Trace)), most)
}

// shows reports whether a failure of the file's trace is the one that the file was saved for.
func (f File) shows(v *check.Violation) bool {
	message, _, _ := strings.Cut(report.Plain(v.Message()), "\n")
	samePanic := f.Panic == "" || numbers.ReplaceAllString(f.Panic, "") == numbers.ReplaceAllString(strings.TrimSpace(message), "")
	return v.ID == f.Trace.Finding && v.Trace.Len() >= f.Trace.Len() && (f.Where == "" || f.Where == v.Where) && samePanic
}

// numbers are what may differ between two panics with one cause.
var numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)

// accept makes an entry of a file whose trace still fails.
func (s *Session) accept(r Runner, file File, v check.Violation) error {
	bug, err := s.bugOf(r, &v)
	gates := trace.Features{}
	for feature := range file.Trace.Features {
		if on, ok := v.Trace.Features[feature]; ok {
			gates[feature] = on
		}
	}
	pattern := check.PatternOf(&v, gates)
	// The base knows better what belongs to an old bug. An entry that it lacks is a new bug, accepted on purpose.
	pattern.SharedOnly = v.OnBase == check.Shared
	e := &entry{File: file, pattern: &pattern}
	e.class = class{id: v.ID, where: v.Where, bug: bug, status: report.Known, knownBy: report.ByFile, entry: e}
	v.Trace.Features = file.Trace.Features
	b := &best{Finding: s.describe(v, nil), class: e.class, pattern: pattern}
	b.File, b.Rate = file.Path, file.Rate

	s.mu.Lock()
	defer s.mu.Unlock()
	s.entries = append(s.entries, e)
	s.addWay(b).shrinksLeft = 0
	return err
}

func (e *entry) asFixed() report.Finding {
	id := cmp.Or(e.Trace.Finding, report.FileName(e.Path))
	f := report.Finding{
		ID: id, Status: report.Fixed, Severity: check.SeverityOf(id), Where: e.Where, Key: e.way(),
		Steps: e.Trace.Len(), Trace: e.Trace.String(), File: e.Path,
		Message: fmt.Sprintf("its trace passed %d runs in a row; delete its file", e.tries()),
	}
	f.Rule = check.RuleName(e.Trace.Finding)
	return f
}
