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

// knownFinding is a finding that the user has stored, with the result of replaying it.
type knownFinding struct {
	File
	// pattern matches the violations to accept. It is nil unless the stored trace failed in this run.
	pattern  *check.Pattern
	category category
	fixed    bool
}

// key identifies the known finding in every shard, whether or not its trace failed there. Stored reports hold this text.
func (k *knownFinding) key() string { return "the entry " + k.Path }

// checkKnown replays the known findings. It returns any violations other than the violations that the files were saved for.
func (s *Session) checkKnown(ctx context.Context, r Runner) (others []check.Violation, err error) {
	for _, file := range s.opts.Known {
		if reason := s.whyNotCheckable(file.Trace.Finding); reason != "" {
			s.skip(file, reason)
			continue
		}
		more, err := s.checkKnownFile(ctx, r, file)
		if others = append(others, more...); err != nil || ctx.Err() != nil {
			return others, err
		}
	}
	return others, nil
}

// whyNotCheckable explains why this run could never report a finding with the given id, or returns "".
func (s *Session) whyNotCheckable(id string) string {
	switch rule := s.rules.Of(id); {
	case id == "":
		return ""
	case rule == nil:
		return "the target has no rule " + check.RuleName(id)
	case s.skips(id):
		return "the run skips " + rule.Name
	case s.opts.InProcess && (hangs(id) || id == check.Panic.ID("in-background")):
		return "it would crash or hang go test; use conform replay"
	default:
		return s.whyRuleIsOff(rule)
	}
}

func (s *Session) checkKnownFile(ctx context.Context, r Runner, file File) (others []check.Violation, err error) {
	id, cutShort := file.Trace.Finding, false
	result, err := s.replay(ctx, r, file, file.tries(), func(result *check.Result) bool {
		cutShort = cutShort || result.Tally.EndedEarly > 0
		return result.Find(id) != nil || id == "" && fails(result)
	})
	if err != nil || result.Skipped != "" || ctx.Err() != nil {
		return nil, err
	}
	for _, v := range result.Violations {
		if !file.savedFor(&v) {
			others = append(others, v)
		} else if err := s.accept(r, file, v); err != nil {
			return nil, err
		}
	}
	switch {
	case len(others) < len(result.Violations):
	case id == "" && len(others) > 0:
		s.skip(file, fmt.Sprintf("the file names no finding; to accept the violation that it shows, add the line %q at its top", "finding "+others[0].ID))
	case result.Find(id) != nil:
		s.skip(file, "this known finding accepts nothing, because its trace fails at an earlier step or with a different crash")
	case cutShort:
		s.skip(file, "this known finding accepts nothing, because another violation ends its trace early")
	case !slices.Equal(file.Flags, s.opts.Scope.ReplayFlags()) || len(s.opts.Scope.Without) > 0:
		s.skip(file, "this known finding accepts nothing, because its trace does not fail; this run's flags may be the reason")
	case file.Trace.HasTurns() && !s.info.TakesTurns:
		s.skip(file, "it is a race, which only conform --race can replay")
	default:
		s.known = append(s.known, &knownFinding{File: file, fixed: true})
	}
	return others, nil
}

// tries returns how many times a known finding's trace must pass before the finding counts as fixed. At its recorded failure
// rate, the trace would fail about twenty times in that many runs.
func (f File) tries() int {
	const wantedFailures, unknownRate, most = 20, 1000, 10_000
	if f.Rate == nil {
		return unknownRate
	}
	return min(max(wantedFailures*f.Rate.Runs/max(f.Rate.Failures, 1), triesFor(f.Trace)), most)
}

// savedFor reports whether a violation of the file's trace is the violation that the file was saved for.
func (f File) savedFor(v *check.Violation) bool {
	message, _, _ := strings.Cut(report.Escape(v.Message()), "\n")
	samePanic := f.Panic == "" || numbers.ReplaceAllString(f.Panic, "") == numbers.ReplaceAllString(strings.TrimSpace(message), "")
	return v.ID == f.Trace.Finding && v.Trace.Len() >= f.Trace.Len() && (f.Where == "" || f.Where == v.Where) && samePanic
}

// numbers matches the addresses and numbers that may differ between two panics with the same cause.
var numbers = regexp.MustCompile(`0x[0-9a-f]+|\d+`)

// accept registers a file whose trace still fails as a known finding.
func (s *Session) accept(r Runner, file File, v check.Violation) error {
	bug, err := s.bugOf(r, &v)
	features := trace.Features{}
	for feature := range file.Trace.Features {
		if on, ok := v.Trace.Features[feature]; ok {
			features[feature] = on
		}
	}
	pattern := check.PatternOf(&v, features)
	// If the base fails this trace too, accept only violations that the base shares. If not, the user accepted a new bug on purpose.
	pattern.SharedOnly = v.OnBase == check.Shared
	k := &knownFinding{File: file, pattern: &pattern}
	k.category = category{id: v.ID, where: v.Where, bug: bug, status: report.Known, knownBy: report.ByFile, known: k}
	v.Trace.Features = file.Trace.Features
	ex := &example{Finding: s.describe(v, nil), category: k.category, pattern: pattern}
	ex.File, ex.Rate = file.Path, file.Rate

	s.mu.Lock()
	defer s.mu.Unlock()
	s.known = append(s.known, k)
	s.addFinding(ex).shrinksLeft = 0
	return err
}

func (k *knownFinding) asFixed() report.Finding {
	id := cmp.Or(k.Trace.Finding, report.FileName(k.Path))
	f := report.Finding{
		ID: id, Status: report.Fixed, Severity: check.SeverityOf(id), Where: k.Where, Key: k.key(),
		Steps: k.Trace.Len(), Trace: k.Trace.String(), File: k.Path,
		Message: fmt.Sprintf("this known finding's trace passed %d runs in a row; delete its file", k.tries()),
	}
	f.Rule = check.RuleName(k.Trace.Finding)
	return f
}
