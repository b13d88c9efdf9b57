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

// dropSkipped removes the violations of skipped rules from a result. If such a violation ended the trace early and no other
// violation remains, the trace counts as skipped and not as passed.
func (s *Session) dropSkipped(result *check.Result) {
	ending := slices.IndexFunc(result.Violations, func(v check.Violation) bool { return s.skips(v.ID) && check.EndsTrace(v) })
	var reason string
	if ending >= 0 {
		reason = "the run skips " + check.RuleName(result.Violations[ending].ID) + ", which ends it early"
	}
	result.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return s.skips(v.ID) })
	if ending >= 0 && len(result.Violations) == 0 {
		result.Skipped = reason
	}
	s.hideSkipped(result.Frames)
}

// hideSkipped removes the skipped rules from the violations that each frame lists.
func (s *Session) hideSkipped(frames []check.Frame) {
	for i := range frames {
		frames[i].Broke = slices.DeleteFunc(frames[i].Broke, s.skips)
	}
}

// lacks explains why the run cannot use the given capabilities, or returns "". A capability is also unusable if --without removes
// every type of step that uses it.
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

// usedByOptions are the capabilities that --without cannot disable, because "and" and the options of "add" use them too.
var usedByOptions = capability.Gates | capability.Nominees | capability.Groups | capability.Concurrency

// whyRuleIsOff explains why a rule cannot be checked on the target in this run, or returns "".
func (s *Session) whyRuleIsOff(rule *check.Rule) string {
	needs, checked := rule.NeedsIn(s.opts.Scope.Invariants)
	if !checked {
		return capability.BeyondInvariants
	}
	return s.info.Capabilities.Lacks(needs)
}

// reword replaces a reason that names a missing adapter method if the adapter is built in, since the user cannot add the method.
func (s *Session) reword(reason string, needs capability.Set, simpleReason string) string {
	switch {
	case !s.opts.BuiltIn || !s.info.LacksInterface(needs):
		return reason
	case needs&(capability.Binding|capability.Watch|capability.Stalling|capability.Relisting) != 0 && s.opts.WholeScheduler != "":
		return "this target is only the queue, without the scheduler around it; use " + s.opts.WholeScheduler
	default:
		return simpleReason
	}
}

// ruleOutcome returns a rule's entry in the report: how often the rule was checked, or why it was skipped.
func (s *Session) ruleOutcome(rule *check.Rule) report.Rule {
	if s.skips(rule.Name) {
		return report.Rule{Rule: rule.Name, Reason: "the run was told to skip it"}
	}
	needs, checked := rule.NeedsIn(s.opts.Scope.Invariants)
	if !checked {
		return report.Rule{Rule: rule.Name, Reason: capability.BeyondInvariants}
	}
	if widest := s.opts.Scope.Choose(s.info, func(trace.Feature) bool { return true }); rule.Feature != "" && !widest[rule.Feature] {
		return report.Rule{Rule: rule.Name, Reason: string(rule.Feature) + " is off", Checks: s.tally.Checks(rule.Name)}
	}
	row := report.Rule{Rule: rule.Name, Reason: s.reword(s.lacks(needs), needs, "this target has no such feature")}
	// If the target lacks a capability, the model still counts the rule's conditions although nothing is compared. Ignore those counts.
	if s.info.Capabilities.Has(needs) {
		row.Checks = s.tally.Checks(rule.Name)
	}
	return row
}
