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

// The tests in this file follow custom steps through the whole suite, on the small queue of custom_queue_test.go.

// A source returns a function that generates traces.
type source func(capability.Info, capability.Scope) func() trace.Trace

func generated(p capability.Info, scope capability.Scope) func() trace.Trace {
	generator, random := generate.New(p, scope), generate.Seeded(1, 0)
	return func() trace.Trace { return generator.Trace(random) }
}

func fuzzed(p capability.Info, scope capability.Scope) func() trace.Trace {
	random := generate.Seeded(1, 0)
	return func() trace.Trace {
		return generate.Fit(generate.Decode(generate.WithLayoutPrefix(generate.RandomInput(random)), p.Custom), p, scope)
	}
}

// searchCustom runs some traces on the queue with the given bug, and saves the findings in a folder.
func searchCustom(t *testing.T, f bug, opts session.Options, from source, traces int) (r report.Report, folder string) {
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

// sortedSteps returns a trace's steps in alphabetical order, since several orders may show the same bug.
func sortedSteps(t trace.Trace) (steps []string) {
	for _, step := range t.Steps {
		steps = append(steps, step.String())
	}
	return slices.Sorted(slices.Values(steps))
}

func wantFinding(t *testing.T, r report.Report, id, steps string) {
	t.Helper()
	if !slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.ID == id && slices.Equal(sortedSteps(parse(t, f.Trace)), sortedSteps(parse(t, steps)))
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

var customBugs = []struct {
	bug
	// step is the custom step that has the bug.
	step, id, shrunk string
}{
	{hardPause, "pause", "membership/one-place:lost", "add a; do pause a hard; do resume a"},
	{lazyRetry, "retry", "membership/wake:missed", "add a; pop; fail a fit; do retry"},
	// The invariants allow a needless wake, so this bug is found only if the full contract is checked across a neutral step.
	{clumsyAudit, "audit", "membership/wake:needless", "add a; pop; fail a fit; do audit deep"},
}

func TestACorrectQueueWithCustomStepsPasses(t *testing.T) {
	for _, from := range []source{generated, fuzzed} {
		for _, invariants := range []bool{false, true} {
			r, _ := searchCustom(t, none, session.Options{Scope: capability.Scope{Invariants: invariants}}, from, 300)
			wantPass(t, r)
		}
	}
}

func FuzzACorrectQueueWithCustomSteps(f *testing.F) { fuzz.Run(f, targetWith(none)) }

func TestCustomStepsAreGeneratedShrunkStoredAndReplayed(t *testing.T) {
	for _, c := range customBugs {
		t.Run(string(c.bug), func(t *testing.T) {
			r, folder := searchCustom(t, c.bug, session.Options{}, generated, 300)
			wantFinding(t, r, c.id, c.shrunk)
			stored, err := session.Load(folder)
			if err != nil {
				t.Fatal(err)
			}
			for queue, want := range map[bug]report.Status{c.bug: report.Known, none: report.Fixed} {
				replayed, _ := searchCustom(t, queue, session.Options{Known: stored}, generated, 0)
				if len(replayed.Findings) == 0 || slices.ContainsFunc(replayed.Findings, func(f report.Finding) bool { return f.Status != want }) {
					t.Errorf("want all %s\n%s", want, replayed.Text(false))
				}
			}
		})
	}
}

func TestCustomStepsAreFuzzed(t *testing.T) {
	r, _ := searchCustom(t, customBugs[0].bug, session.Options{}, fuzzed, 3000)
	wantFinding(t, r, customBugs[0].id, customBugs[0].shrunk)
}

func TestWithoutLeavesOutACustomStepByName(t *testing.T) {
	for _, c := range customBugs {
		for _, from := range []source{generated, fuzzed} {
			r, _ := searchCustom(t, c.bug, session.Options{Scope: capability.Scope{Without: []string{c.step}}}, from, 300)
			wantPass(t, r)
		}
	}
}

func TestAReplayNotesIdleAndMisspeltCustomSteps(t *testing.T) {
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
		t.Errorf("a trace with a misspelt step was skipped with the reason %q (%v)", result.Skipped, err)
	}
}
