// Package test has helpers for the suite's benchmarks and tests. Its own tests check the suite as a whole: compat_*_test.go
// against earlier releases, real_*_test.go on real targets, and bench_*_test.go for speed (see .ci/bench).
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

// Case is one side of a benchmark. Run does some work, and returns the number of units done, such as steps.
type Case struct {
	Name string
	Run  func() (units int)
}

// Compare prints each case's wall time and CPU time per unit, in benchstat's format. It alternates between the cases, so that a
// busy machine slows them equally.
//
// The benchmarks are written as tests, because virtual time needs a *testing.T. They run only with -rounds.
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

// Open returns a runner for a target, or fails the test.
func Open(t *testing.T, tgt target.Target) *run.Runner {
	d, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// Drive runs a script's steps on a queue without the model or the rules, as a baseline, and returns the number of steps. Every
// step must be applicable, and no step may be concurrent.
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

// Steps returns the number of steps in a result. It fails the test on an error or a violation.
func Steps(t *testing.T, result check.Result, err error) int {
	if err != nil || len(result.Violations) > 0 {
		t.Fatal(err, result.Violations)
	}
	return result.Tally.Steps
}
