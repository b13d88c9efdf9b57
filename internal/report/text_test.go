package report_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/trace"
)

func newFinding(id, steps string) report.Finding {
	return report.Finding{
		ID: id, Rule: check.Of(id).Name, Status: report.New, Severity: check.SeverityOf(id), Message: "wrong",
		Steps: 1 + strings.Count(steps, ";"), Trace: strings.ReplaceAll(steps, "; ", "\n") + "\n",
	}
}

func TestEachBugIsShownOnceAndTheWorstFirst(t *testing.T) {
	named := func(id, steps string) report.Finding {
		f := newFinding(id, steps)
		f.Bug, f.Severity = "relist", check.High
		f.Upstream = &check.Upstream{Title: "A relist goes wrong", Repository: "a/b", Issue: 7, FixedIn: "v1.2.3"}
		return f
	}
	crashIn := func(where string) report.Finding {
		f := newFinding("crash/panic:in-call", "add a; add b; add c; add d")
		f.Where = where
		return f
	}
	r := shard(0, 1, newFinding("gauge/pending:gated-low", "add a; pop"), newFinding("gauge/pending:gated-low", "add z"),
		newFinding("timing/backoff:early", "add a"), named("gauge/plugin:high-after-pop", "relist"), named("membership/one-place:lost", "lag; relist"),
		crashIn("Queue.Add"), crashIn("Queue.Pop"))
	text := r.Text(false)
	want := []string{
		"NEW membership/one-place:lost (2", "NEW crash/panic:in-call (4", "NEW crash/panic:in-call (4", "NEW timing/backoff:early (1", "NEW gauge/pending:gated-low (1",
	}
	if diff := cmp.Diff(want, regexp.MustCompile(`(?m)^NEW \S+ \(\d`).FindAllString(text, -1)); diff != "" {
		t.Error(diff)
	}
	row := regexp.MustCompile(`^Status.*\nnew +high +A relist goes wrong +#7, fixed in v1.2.3 `)
	if !row.MatchString(text) || !strings.Contains(text, "5 new bugs") || !strings.Contains(text, "https://github.com/a/b/issues/7") {
		t.Error(text)
	}
	if other, verbose := "Also gauge/plugin:high-after-pop", r.Text(true); strings.Contains(text, other) || !strings.Contains(verbose, other) {
		t.Errorf("only --verbose should show the other traces:\n%s", verbose)
	}
}

func TestAViolationInTheDrainShowsTheDrain(t *testing.T) {
	f := newFinding("liveness/drain:stuck", "add a; pop; fail a fit")
	f.InDrain = true
	f.Frames = []check.Frame{{Steps: []string{"fail a fit"}}, {Steps: []string{"advance 6m"}, Drain: true}, {Steps: []string{"pop"}, Drain: true}}
	r := shard(0, 1, f)
	_, shown, _ := strings.Cut(r.Text(false), "Rule: \n\n")
	shown, _, _ = strings.Cut(shown, "\n\n")
	if !strings.Contains(shown, "fail a fit\n") || !strings.HasSuffix(shown, "advance 6m (drain)\n      pop (drain)    <- breaks here") {
		t.Error(shown)
	}
	if pasted, err := trace.Parse("t", []byte(shown)); err != nil || pasted.Len() != 5 {
		t.Errorf("pasted, it is %v, %v", pasted, err)
	}
}

func TestAPassSaysWhatWasAndWasNotChecked(t *testing.T) {
	r := report.Blank("kube@v1.2.3")
	r.Traces, r.TracesAsked = 60, 100_000
	r.Rules = []report.Rule{
		{Rule: "order/pop", Checks: 9}, {Rule: "gauge/pending", Checks: 9}, {Rule: "gauge/plugin"},
		{Rule: "binding/once", Reason: "use another"}, {Rule: "binding/reserved", Reason: "use another"},
	}
	r.SetVerdict()
	for _, want := range []string{
		"Checked 2 of 5 rules: the order of pops; metrics (in part).\n", "  bindings (binding/*): use another\n", "  gauge/plugin: no trace",
		"Only 60 of the 100000 random traces asked for ran.", "conform " + report.Release + ", 20", "kube@v1.2.3: PASS",
	} {
		if text := r.Text(false); !strings.Contains(text, want) {
			t.Errorf("want %q in:\n%s", want, text)
		}
	}
	dir := t.TempDir()
	save(t, dir, []report.Report{r})
	for name, want := range map[string]string{
		"junit.xml": `classname="kube@v1_2_3"`, "report.html": "bindings (binding/*): use another", "summary.md": "Only 60 of", "report.json": `"started":"20`,
	} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !strings.Contains(string(text), want) || !strings.Contains(string(text), report.Release) {
			t.Errorf("%s lacks %q or the release: %v", name, want, err)
		}
	}
}
