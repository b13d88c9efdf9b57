package session

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

// skips reports whether the run skips a rule, given its name or the id of a finding.
func (s *Session) skips(id string) bool {
	return slices.Contains(s.opts.Scope.Skip, check.RuleName(id))
}

func (s *Session) skippedRules() check.Filter {
	if len(s.opts.Scope.Skip) == 0 {
		return nil
	}
	return check.Filter{{IDs: s.opts.Scope.Skip}}
}

// dropSkipped takes the skipped rules out of a result. A trace that one of
// them ended has not passed, so with nothing else to show it is skipped too.
func (s *Session) dropSkipped(result *check.Result) {
	ender := slices.IndexFunc(result.Violations, func(v check.Violation) bool { return s.skips(v.ID) && check.EndsTrace(v) })
	var reason string
	if ender >= 0 {
		reason = "the run skips " + check.RuleName(result.Violations[ender].ID) + ", which ends it early"
	}
	result.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return s.skips(v.ID) })
	if ender >= 0 && len(result.Violations) == 0 {
		result.Skipped = reason
	}
	s.unmark(result.Frames)
}

// unmark takes the skipped rules out of frames.
func (s *Session) unmark(frames []check.Frame) {
	for i := range frames {
		frames[i].Broke = slices.DeleteFunc(frames[i].Broke, s.skips)
	}
}

// lacks explains why the run cannot use some capabilities, or returns "".
// One is out of use if the only kind of step that needs it is left out.
func (s *Session) lacks(needs capability.Set) string {
	if lack := s.opts.Scope.Lacks(s.info, needs); lack != "" {
		return lack
	}
	var kept capability.Set
	for _, op := range trace.Ops() {
		if !s.opts.Scope.Without.Has(op) {
			kept |= ops.Of(op).Needs
		}
	}
	for _, op := range trace.Ops() {
		if ops.Of(op).Needs&needs&^(kept|usedByOptions) != 0 {
			return "the run is without " + op.String()
		}
	}
	return ""
}

// usedByOptions are the capabilities that stay in use without their steps, since an add or an "and" needs them too.
var usedByOptions = capability.Gates | capability.Nominees | capability.Groups | capability.Concurrency

// beyond explains why the target cannot be held to a rule in this run, or returns "".
func (s *Session) beyond(rule *check.Rule) string {
	needs, checked := rule.Within(s.opts.Scope.Invariants)
	if !checked {
		return capability.BeyondInvariants
	}
	return s.info.Capabilities.Lacks(needs)
}

// reword puts the reason why some capabilities are lacking in words that the user can act on.
func (s *Session) reword(reason string, needs capability.Set, plainly string) string {
	switch {
	case !s.opts.BuiltIn || !s.info.LacksInterface(needs):
		return reason
	case needs&(capability.Binding|capability.Watch|capability.Stalling|capability.Relisting) != 0 && s.opts.WholeScheduler != "":
		return "this target is the queue alone; use " + s.opts.WholeScheduler
	default:
		return plainly
	}
}

// row returns how often a rule was checked, and why it could not be.
func (s *Session) row(rule *check.Rule) report.Rule {
	if s.skips(rule.Name) {
		return report.Rule{Rule: rule.Name, Reason: "the run was told to skip it"}
	}
	needs, checked := rule.Within(s.opts.Scope.Invariants)
	if !checked {
		return report.Rule{Rule: rule.Name, Reason: capability.BeyondInvariants}
	}
	row := report.Rule{Rule: rule.Name, Reason: s.reword(s.lacks(needs), needs, "this target has no such feature"), TooFew: rule.TooFew}
	// Without its needs the model meets the rule's conditions, but nothing is compared with it.
	if s.info.Capabilities.Has(needs) {
		row.Checks = s.tally.Checks(rule.Name)
	}
	return row
}
