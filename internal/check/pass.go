package check

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Pass is a rule's pass over one moment of a trace: what it is shown, and how it objects.
type Pass struct {
	Model model.Reference
	// Step is the last one taken, or the first of those that ran at once.
	Step trace.Step
	// Before and After are the last two observations. Until the step has been observed, both are from before it.
	Before, After *observation.Observation
	// Pods holds the model's pods, in the places that After shows. It is set for State.
	Pods []model.Pod
	// Gauges is what they should read. It is set for Gauge.
	Gauges model.Gauges
	// Diverged says that an objection has ended the trace.
	Diverged bool
	// Draining says that nothing holds any pod back, and that the rest of the trace pops them all.
	Draining bool
	// Detail asks for what is dear to work out, and that only a report needs.
	Detail bool

	podsBefore []model.Pod
	census     census
	rule       *Rule
	checks     []int
	violations []Violation
}

// Report says that the rule is broken: about a pod, a gauge or a call, it wanted one thing and got another.
func (p *Pass) Report(symptom, about, want, got string) {
	p.violations = append(p.violations, Violation{ID: p.rule.ID(symptom), About: about, Want: want, Got: got})
}

// ReportOf is Report for a failure that is about one pod.
func (p *Pass) ReportOf(pod, symptom, about, want, got string) {
	p.Report(symptom, about, want, got)
	p.violations[len(p.violations)-1].Pods = []string{pod}
}

// Checked counts that the rule had something to say, where no condition of the model shows it.
func (p *Pass) Checked(times int) { p.checks[p.rule.index] += times }

// asking makes a rule the one that objects and counts.
func (p *Pass) asking(rule *Rule) *Pass {
	p.rule = rule
	return p
}

// objections takes what the rules have objected to.
func (p *Pass) objections() (violations []Violation) {
	violations, p.violations = p.violations, nil
	return violations
}

// first takes the first objection alone.
func (p *Pass) first() []Violation {
	violations := p.objections()
	return violations[:min(len(violations), 1)]
}

// The rules to ask at each moment.
var (
	onCall   = having(func(r *Rule) bool { return r.Call != nil })
	onPop    = having(func(r *Rule) bool { return r.Pop != nil })
	onPod    = having(func(r *Rule) bool { return r.Pod != nil })
	onState  = having(func(r *Rule) bool { return r.State != nil })
	onGauge  = having(func(r *Rule) bool { return r.Gauge != nil })
	onBatch  = having(func(r *Rule) bool { return r.Batch != nil })
	onExpect = having(func(r *Rule) bool { return r.Expect != nil })
	onEnd    = having(func(r *Rule) bool { return r.End != nil })
)

func having(function func(*Rule) bool) []*Rule {
	rules := slices.DeleteFunc(All(), func(r *Rule) bool { return !function(r) })
	slices.SortStableFunc(rules, func(a, b *Rule) int { return cmp.Compare(a.Precedence, b.Precedence) })
	return rules
}
