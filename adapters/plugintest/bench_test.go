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

// withoutTracker makes a target run the scheduler as usual, but with no dry runs and no checks.
func withoutTracker(tgt target.Target) target.Target {
	start := tgt.System.New
	tgt.System.New = func(cfg target.Config) (target.System, error) {
		system, err := start(cfg)
		if err == nil {
			system.(*cluster).onDelivered = func(*write) {}
		}
		return system, err
	}
	return tgt
}

// TestPluginStep measures the cost of the checks. A trace is cut at its first violation, so that both cases run the same steps.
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
		cases := []test.Case{caseOf("bare", test.Open(t, withoutTracker(Suite{}.Target()))), caseOf("checked", checked)}
		cases[1].Run()
		return cases
	})
}
