package check

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// pass is what a rule's check functions are given: the current state of the trace, and methods to report violations.
type pass struct {
	model model.Reference
	// step is the step that was just taken, or the first step of a batch.
	step trace.Step
	// before and after are the last two observations. In checkCall and checkPop, both are still from before the step.
	before, after *observation.Observation
	// pods holds the model's pods, with the places that were observed. It is up to date from checkState on.
	pods []model.Pod
	// gauges holds the values that the gauges should have. It is up to date only in the gauge checks.
	gauges model.Gauges
	// diverged is true once the model can no longer follow the target, which ends the trace.
	diverged bool
	// draining is true once the drain has removed every obstacle, and only has to pop the remaining pods.
	draining bool
	// detail asks for diffs and evidence, which are expensive and are needed only for a report.
	detail bool
	// sortedAttempts caches the names of the pods in flight, for [pass.countAttempts]. It is reset for each new listing.
	sortedAttempts []string

	podsBefore []model.Pod
	pools      poolCounts
	rule       *Rule
	checks     []int
	violations []Violation
}

// report records a violation of the current rule. Its message is "ABOUT: want WANT, got GOT".
func (p *pass) report(symptom, about, want, got string) {
	p.violations = append(p.violations, Violation{ID: p.rule.ID(symptom), About: about, Want: want, Got: got})
}

// reportPod is like report, for a violation that concerns one pod.
func (p *pass) reportPod(pod, symptom, about, want, got string) {
	p.report(symptom, about, want, got)
	p.violations[len(p.violations)-1].Pods = []string{pod}
}

// countChecks counts checks of the current rule for the coverage report. It is for checks that the model does not count itself.
func (p *pass) countChecks(times int) { p.checks[p.rule.index] += times }

// forRule sets the current rule, to which violations and counts are attributed.
func (p *pass) forRule(rule *Rule) *pass {
	p.rule = rule
	return p
}

// takeViolations returns and clears the recorded violations.
func (p *pass) takeViolations() (violations []Violation) {
	violations, p.violations = p.violations, nil
	return violations
}

// takeFirst clears the recorded violations, and returns only the first.
func (p *pass) takeFirst() []Violation {
	violations := p.takeViolations()
	return violations[:min(len(violations), 1)]
}

// The rules that have each type of check function, in order of precedence.
var (
	callRules   = having(func(r *Rule) bool { return r.checkCall != nil })
	popRules    = having(func(r *Rule) bool { return r.checkPop != nil })
	podRules    = having(func(r *Rule) bool { return r.checkPod != nil })
	stateRules  = having(func(r *Rule) bool { return r.checkState != nil })
	gaugeRules  = having(func(r *Rule) bool { return r.newGaugeCheck != nil })
	batchRules  = having(func(r *Rule) bool { return r.checkBatch != nil })
	expectRules = having(func(r *Rule) bool { return r.checkExpect != nil })
	endRules    = having(func(r *Rule) bool { return r.checkEnd != nil })
)

func having(function func(*Rule) bool) []*Rule {
	rules := slices.DeleteFunc(All(), func(r *Rule) bool { return !function(r) })
	slices.SortStableFunc(rules, func(a, b *Rule) int { return cmp.Compare(a.precedence, b.precedence) })
	return rules
}

// reportAs records v as a violation of the current rule, with the given symptom.
func (p *pass) reportAs(symptom string, v Violation) {
	v.ID, v.OnlyReading = p.rule.ID(symptom), false
	p.violations = append(p.violations, v)
}
