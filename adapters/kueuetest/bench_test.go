package kueuetest

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// withoutRules returns the target with only a rule that reads nothing, since a system must have a rule.
func withoutRules(tgt target.Target) target.Target {
	tgt.System.Rules = target.Rules(target.Rule[*cluster]{RuleInfo: settleRule.RuleInfo, AfterStep: func(*cluster) target.Result { return target.Result{} }})
	return tgt
}

// TestKueueStep measures what the rules add to running Kueue. It keeps the traces that run to their end, so that both cases run the same steps.
func TestKueueStep(t *testing.T) {
	test.Compare(t, "KueueStep", func() []test.Case {
		checked := test.Open(t, Suite{}.Target())
		generator, source := generate.New(checked.Info, capability.Scope{}), generate.Seeded(1, 0)
		var traces []trace.Trace
		for len(traces) < 60 {
			tr := generator.Trace(source)
			if slices.ContainsFunc(tr.Steps, func(step trace.Step) bool {
				return slices.Contains(step.Words, "parent=h2") || slices.Contains(step.Words, "parent=h3") || slices.Contains(step.Words, "h1")
			}) {
				continue
			}
			result, err := checked.Run(t, tr, run.Options{})
			ok(t, err)
			if !slices.ContainsFunc(result.Violations, func(v check.Violation) bool { return !v.OnlyReading }) {
				traces = append(traces, tr)
			}
		}
		caseOf := func(name string, runner *run.Runner) test.Case {
			return test.Case{Name: name, Run: func() (steps int) {
				for _, tr := range traces {
					result, err := runner.Run(t, tr, run.Options{})
					ok(t, err)
					steps += result.Tally.Steps
				}
				return steps
			}}
		}
		return []test.Case{caseOf("bare", test.Open(t, withoutRules(Suite{}.Target()))), caseOf("checked", checked)}
	})
}
