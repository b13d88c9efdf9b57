package plugintest

import (
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

// withOnlyWakeRule returns the target with no rule but plugin/wake.
func withOnlyWakeRule(tgt target.Target) target.Target {
	tgt.System.Rules = target.Rules(wakeRule)
	return tgt
}

// TestPluginStep measures what the other rules add to plugin/wake. A trace is cut at its first violation, so that both cases run the same steps.
func TestPluginStep(t *testing.T) {
	test.Compare(t, "PluginStep", func() []test.Case {
		checked := test.Open(t, Suite{}.Target())
		generator, source := generate.New(checked.Info, capability.Scope{}), generate.Seeded(1, 0)
		traces := make([]trace.Trace, 300)
		caseOf := func(name string, d *run.Runner) test.Case {
			return test.Case{Name: name, Run: func() (steps int) {
				for i, tr := range traces {
					result, err := d.Run(t, tr, run.Options{})
					if err != nil {
						t.Fatal(err)
					}
					if steps += result.Tally.Steps; len(result.Violations) > 0 {
						traces[i] = result.Violations[0].Trace
					}
				}
				return steps
			}}
		}
		for i := range traces {
			traces[i] = generator.Trace(source)
		}
		cases := []test.Case{caseOf("wake", test.Open(t, withOnlyWakeRule(Suite{}.Target()))), caseOf("all", checked)}
		cases[1].Run()
		return cases
	})
}
