package session_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/codec"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/trace"
)

func TestAStepThatIsLeftOutIsNeverTakenAndNothingIsBlamed(t *testing.T) {
	d, err := driver.New(t, impl.Target())
	if err != nil {
		t.Fatal(err)
	}
	allButAdd := slices.DeleteFunc(d.Profile.StepNames(), func(name string) bool { return name == "add" })
	cases := []profile.Without{allButAdd, {"advance", "event"}}
	for _, name := range allButAdd {
		cases = append(cases, profile.Without{name})
	}
	for _, without := range cases {
		scope := profile.Scope{AllFeatures: true, Concurrent: true, Without: without}
		generator, source := generate.New(d.Profile, scope), generate.Seeded(1, 0)
		for range 15 {
			for _, tr := range []trace.Trace{generator.Trace(source), codec.Fit(codec.Decode(codec.Random(source), nil), d.Profile, scope)} {
				result, err := d.Run(t, tr, driver.Options{Without: without, Detail: true})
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

func TestTheShrinkerBringsInNoStepThatIsLeftOut(t *testing.T) {
	r := search(t, faulty.Target(faulty.Gauge), session.Options{Scope: profile.Scope{Without: []string{"update", "activate"}}}, 1)
	if len(r.Findings) == 0 {
		t.Fatal("no finding")
	}
	for _, f := range r.Findings {
		if strings.Contains(f.Trace, "\nupdate") || strings.Contains(f.Trace, "\nactivate") {
			t.Error(f.Trace)
		}
	}
}

func TestWhatWasReachedIsSetAgainstTheRulesSkipped(t *testing.T) {
	r := search(t, faulty.Target(faulty.Both), session.Options{Scope: profile.Scope{Skip: []string{"gauge/pending", "membership/activate"}}}, 1)
	held := slices.DeleteFunc(slices.Clone(r.Rules), func(rule report.Rule) bool {
		return rule.Status != report.Held || rule.Starved || rule.Rule == "expect"
	})
	want := fmt.Sprintf("Checked %d of %d rules", len(held), len(r.Rules)-1) // The rule expect is none of the contract's.
	if text := r.Text(true); r.Verdict != report.Pass || !strings.Contains(text, want) || strings.Contains(text, "is activated") {
		t.Errorf("want a pass, %q, and no condition of a skipped rule:\n%s", want, text)
	}
}
