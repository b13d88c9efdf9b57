package conformance

import (
	"testing"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/selfcheck/bench"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// unaudited lets the scheduler come to rest after each step, and looks at nothing.
type unaudited struct{ *cluster }

func (u unaudited) Audit() target.Audit {
	u.settle()
	return target.Audit{}
}

func withoutOracle(tgt target.Target) target.Target {
	audited := tgt.New
	tgt.New = func(cfg target.Config) (target.Queue, error) {
		q, err := audited(cfg)
		if err != nil {
			return nil, err
		}
		c := q.(*cluster)
		c.follow = func(*write) {}
		return unaudited{c}, nil
	}
	return tgt
}

// Both cases take the same steps: a trace with a finding is cut where that ends it.
func TestPluginStep(t *testing.T) {
	bench.Compare(t, "PluginStep", func() []bench.Case {
		checked := bench.Open(t, suite{}.target())
		generator, source := generate.New(checked.Profile, profile.Scope{}), generate.Seeded(1, 0)
		traces := make([]trace.Trace, 300)
		caseOf := func(name string, d *driver.Driver) bench.Case {
			return bench.Case{Name: name, Run: func() (steps int) {
				for i, tr := range traces {
					result, err := d.Run(t, tr, driver.Options{})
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
		cases := []bench.Case{caseOf("bare", bench.Open(t, withoutOracle(suite{}.target()))), caseOf("checked", checked)}
		cases[1].Run()
		return cases
	})
}
