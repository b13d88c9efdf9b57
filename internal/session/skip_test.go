package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

func TestAStepThatIsLeftOutNeverRunsAndCausesNoViolation(t *testing.T) {
	d, err := run.New(t, impl.Target())
	if err != nil {
		t.Fatal(err)
	}
	allButAdd := slices.DeleteFunc(d.Info.StepNames(), func(name string) bool { return name == "add" })
	cases := []capability.Without{allButAdd, {"advance", "event"}}
	for _, name := range allButAdd {
		cases = append(cases, capability.Without{name})
	}
	for _, without := range cases {
		scope := capability.Scope{AllFeatures: true, Concurrent: true, Without: without}
		generator, source := generate.New(d.Info, scope), generate.Seeded(1, 0)
		for range 15 {
			for _, tr := range []trace.Trace{generator.Trace(source), generate.Fit(generate.Decode(generate.RandomInput(source), nil), d.Info, scope)} {
				result, err := d.Run(t, tr, run.Options{Without: without, Detail: true})
				if err != nil || len(result.Violations) > 0 || len(result.Frames) == 0 {
					t.Fatalf("without %s: %v, %v\n%s", without, err, result.Violations, tr)
				}
				for _, frame := range result.Frames {
					for _, step := range frame.Steps {
						if slices.Contains(without, strings.Fields(strings.TrimPrefix(step, "and "))[0]) {
							t.Fatalf("without %s, it took %s\n%s", without, step, tr)
						}
					}
				}
			}
		}
	}
}

func TestTheShrinkerAddsNoStepThatIsLeftOut(t *testing.T) {
	r := search(t, faulty.Target(faulty.Gauge), session.Options{Scope: capability.Scope{Without: []string{"update", "activate"}}}, 1)
	if len(r.Findings) == 0 {
		t.Fatal("no finding")
	}
	for _, f := range r.Findings {
		if strings.Contains(f.Trace, "\nupdate") || strings.Contains(f.Trace, "\nactivate") {
			t.Error(f.Trace)
		}
	}
}

func TestTheSummaryDoesNotCountSkippedRulesAsChecked(t *testing.T) {
	r := search(t, faulty.Target(faulty.Both), session.Options{Scope: capability.Scope{Skip: []string{"gauge/pending", "membership/activate"}}}, 1)
	held := slices.DeleteFunc(slices.Clone(r.Rules), func(rule report.Rule) bool {
		return rule.Status != report.Held || rule.RarelyChecked || rule.Rule == "expect"
	})
	want := fmt.Sprintf("Checked %d of %d rules", len(held), len(r.Rules)-1) // The summary does not count the rule "expect".
	if text := r.Text(true); r.Verdict != report.Pass || !strings.Contains(text, want) || strings.Contains(text, "is activated") {
		t.Errorf("want a pass, %q, and no condition of a skipped rule:\n%s", want, text)
	}
}
