// Package own_test follows the steps that an adapter defines through the whole suite, on a small queue.
package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/trace"
)

// A source returns a function that makes traces.
type source func(capability.Info, capability.Scope) func() trace.Trace

func drawn(p capability.Info, scope capability.Scope) func() trace.Trace {
	generator, random := generate.New(p, scope), generate.Seeded(1, 0)
	return func() trace.Trace { return generator.Trace(random) }
}

func fuzzed(p capability.Info, scope capability.Scope) func() trace.Trace {
	random := generate.Seeded(1, 0)
	return func() trace.Trace {
		return generate.Fit(generate.Decode(generate.WithLayoutMark(generate.RandomInput(random)), p.Custom), p, scope)
	}
}

// searchCustom runs some traces, and saves the findings in a folder.
func searchCustom(t *testing.T, f fault, opts session.Options, from source, traces int) (r report.Report, folder string) {
	t.Helper()
	opts.NoCorpus, folder = true, t.TempDir()
	suite := worker.TestOptions{Options: opts, Out: folder}.Open(t, targetWith(f))
	err := suite.Begin(t.Context(), suite.Runner)
	next := from(suite.Info(), opts.Scope)
	for i := 0; i < traces && err == nil; i++ {
		err = suite.Try(t.Context(), suite.Runner, next())
	}
	if err != nil {
		t.Fatal(err)
	}
	return suite.Outcome(t), folder
}

// lines returns a trace's steps in alphabetical order, since some can be taken in several.
func lines(t trace.Trace) (steps []string) {
	for _, step := range t.Steps {
		steps = append(steps, step.String())
	}
	return slices.Sorted(slices.Values(steps))
}

func wantFinding(t *testing.T, r report.Report, id, steps string) {
	t.Helper()
	if !slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.ID == id && slices.Equal(lines(parse(t, f.Trace)), lines(parse(t, steps)))
	}) {
		t.Errorf("want %s from %s\n%s", id, steps, r.Text(false))
	}
}

func wantPass(t *testing.T, r report.Report) {
	t.Helper()
	if r.Verdict != report.Pass {
		t.Error(r.Text(false))
	}
}

var faults = []struct {
	fault
	// step is the one to blame.
	step, id, shrunk string
}{
	{hardPause, "pause", "membership/one-place:lost", "add a; do pause a hard; do resume a"},
	{lazyRetry, "retry", "membership/wake:missed", "add a; pop; fail a fit; do retry"},
	// No invariant forbids this one, so the whole contract must hold across a neutral step.
	{clumsyAudit, "audit", "membership/wake:needless", "add a; pop; fail a fit; do audit deep"},
}

func TestASoundQueuePasses(t *testing.T) {
	for _, from := range []source{drawn, fuzzed} {
		for _, invariants := range []bool{false, true} {
			r, _ := searchCustom(t, none, session.Options{Scope: capability.Scope{Invariants: invariants}}, from, 300)
			wantPass(t, r)
		}
	}
}

func FuzzASoundQueue(f *testing.F) { fuzz.Run(f, targetWith(none)) }

func TestStepsAreDrawnShrunkStoredAndReplayed(t *testing.T) {
	for _, c := range faults {
		t.Run(string(c.fault), func(t *testing.T) {
			r, folder := searchCustom(t, c.fault, session.Options{}, drawn, 300)
			wantFinding(t, r, c.id, c.shrunk)
			stored, err := session.Load(folder)
			if err != nil {
				t.Fatal(err)
			}
			for queue, want := range map[fault]report.Status{c.fault: report.Known, none: report.Fixed} {
				replayed, _ := searchCustom(t, queue, session.Options{Known: stored}, drawn, 0)
				if len(replayed.Findings) == 0 || slices.ContainsFunc(replayed.Findings, func(f report.Finding) bool { return f.Status != want }) {
					t.Errorf("want all %s\n%s", want, replayed.Text(false))
				}
			}
		})
	}
}

func TestStepsAreFuzzed(t *testing.T) {
	r, _ := searchCustom(t, faults[0].fault, session.Options{}, fuzzed, 3000)
	wantFinding(t, r, faults[0].id, faults[0].shrunk)
}

func TestAStepIsLeftOutByItsName(t *testing.T) {
	for _, c := range faults {
		for _, from := range []source{drawn, fuzzed} {
			r, _ := searchCustom(t, c.fault, session.Options{Scope: capability.Scope{Without: []string{c.step}}}, from, 300)
			wantPass(t, r)
		}
	}
}

func TestWhatAReplayWarnsOf(t *testing.T) {
	d, err := run.New(t, targetWith(none))
	if err != nil {
		t.Fatal(err)
	}
	result, err := d.Run(t, parse(t, "add a; do resume a; do pause a; do pause a hard; do resume a"), run.Options{})
	if want := []int{1, 3}; err != nil || !slices.Equal(result.Idle, want) {
		t.Errorf("the idle steps are %v, want %v (%v)", result.Idle, want, err)
	}
	result, err = d.Run(t, parse(t, "add a; do pasue a"), run.Options{})
	if err != nil || !strings.Contains(result.Skipped, `"pause"`) {
		t.Errorf("a misspelt step is skipped with %q (%v)", result.Skipped, err)
	}
}
