package test

import (
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// StepCases returns three cases that run the same traces. "bare" only calls the queue and reads its state, "checked" adds the
// model and the rules, and "generated" also generates the traces. All skip a trace that ends early, is very long, or matches
// unfit.
func StepCases(t *testing.T, tgt target.Target, unfit func(trace.Trace) bool) []Case {
	const drawn = 600
	d := Open(t, tgt)
	draw := func(each func(number int, tr trace.Trace)) {
		generator, source := generate.New(d.Info, capability.Scope{}), generate.Seeded(1, 0)
		for number := range drawn {
			each(number, generator.Trace(source))
		}
	}
	var fit [drawn]bool
	var traces, taken []trace.Trace
	draw(func(number int, tr trace.Trace) {
		result, err := d.Run(t, tr, run.Options{Detail: true})
		if err != nil {
			t.Fatal(err)
		}
		long := slices.ContainsFunc(result.Frames, func(f check.Frame) bool { return f.Omitted > 0 })
		if !slices.ContainsFunc(result.Violations, check.EndsTrace) && !long && !unfit(tr) {
			fit[number], traces, taken = true, append(traces, tr), append(taken, stepsTaken(t, tr, result))
		}
	})
	reported := check.Filter{{}} // As in any run after its first second, the target's frequent bugs have been reported.
	checked := func(tr trace.Trace) int {
		result, err := d.Run(t, tr, run.Options{Ignorable: reported})
		result.Violations = slices.DeleteFunc(result.Violations, func(v check.Violation) bool { return !check.EndsTrace(v) })
		return Steps(t, result, err)
	}
	return []Case{
		{Name: "bare", Run: func() (steps int) {
			for _, tr := range taken {
				steps += Drive(t, tgt, tr, func(take func(trace.Step) observation.Outcome) {
					for _, step := range tr.Steps {
						take(step)
					}
				})
			}
			return steps
		}},
		{Name: "checked", Run: func() (steps int) {
			for _, tr := range traces {
				steps += checked(tr)
			}
			return steps
		}},
		{Name: "generated", Run: func() (steps int) {
			draw(func(number int, tr trace.Trace) {
				if fit[number] {
					steps += checked(tr)
				}
			})
			return steps
		}},
	}
}

// stepsTaken returns the trace without the steps that did nothing, and with the steps of its drain appended.
func stepsTaken(t *testing.T, tr trace.Trace, result check.Result) trace.Trace {
	var lines []string
	for i, frame := range result.Frames {
		if !slices.Contains(result.Idle, i) {
			lines = append(lines, frame.Steps...)
		}
	}
	parsed, err := trace.Parse("frames", []byte(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	tr.Steps = parsed.Steps
	return tr
}
