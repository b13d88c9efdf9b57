// Package bench holds the benchmarks. Each has two cases, whose ratio is the figure; .ci/bench runs them.
package test

import (
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var rounds = flag.Int("rounds", 0, "run each benchmark `N` times")

// Case is one side of a comparison. It does some work, and returns how many units that was.
type Case struct {
	Name string
	Run  func() (units int)
}

// Compare prints, in the format that benchstat reads, the time and the CPU time for each unit of
// work. It takes turns between the cases, so that a busy machine slows them alike.
//
// These are tests that run only with -rounds, because virtual time needs a *testing.T.
func Compare(t *testing.T, name string, cases func() []Case) {
	if *rounds == 0 {
		t.Skip("a benchmark; see .ci/bench")
	}
	prepared := cases()
	for range *rounds {
		for _, c := range prepared {
			began, used := time.Now(), cpuTime()
			units := c.Run()
			each := func(d time.Duration) float64 { return float64(d) / float64(units) }
			fmt.Printf("Benchmark%s/case=%s %d %.1f ns/op %.1f cpu-ns/op\n", name, c.Name, units, each(time.Since(began)), each(cpuTime()-used))
		}
	}
}

// Open returns a driver for a target.
func Open(t *testing.T, tgt target.Target) *run.Runner {
	d, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Drive takes steps on a queue with no model and no rules, as the baselines do. It returns how many
// the script took. Every step must apply, and none may be concurrent.
func Drive(t *testing.T, tgt target.Target, header trace.Trace, script func(take func(trace.Step) observation.Outcome)) (steps int) {
	ending, err := run.Execute(t, run.Setup{Target: tgt, Trace: header}, func(e *run.Executor) {
		script(func(step trace.Step) observation.Outcome {
			steps++
			return e.Take(step)
		})
	})
	if err != nil || ending.Crash() != nil {
		t.Fatal(err, ending.Crash())
	}
	return steps
}

// Steps returns the steps of a run, which must have been clean.
func Steps(t *testing.T, result check.Result, err error) int {
	if err != nil || len(result.Violations) > 0 {
		t.Fatal(err, result.Violations)
	}
	return result.Tally.Steps
}
