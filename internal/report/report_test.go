package report_test

import (
	"encoding/xml"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

func shard(index, count int, findings ...report.Finding) report.Report {
	r := report.Report{
		Version: report.Version, Target: "t", Seed: 1, Shard: report.Shard{Index: index, Count: count}, Traces: 10,
		Findings: findings, Rules: []report.Rule{{Rule: "r", Checks: 5}},
	}
	r.SetVerdict()
	return r
}

func findingOf(status report.Status, steps int) report.Finding {
	return report.Finding{ID: "r:x", Rule: "r", Status: status, Severity: check.High, Steps: steps}
}

// save writes the traces and the reports.
func save(t *testing.T, dir string, reports []report.Report) {
	t.Helper()
	if err := errors.Join(report.NewFolder(dir, reports[0].Target, nil).Save(reports[0].Findings), report.Save(dir, reports)); err != nil {
		t.Fatal(err)
	}
}

func TestMerge(t *testing.T) {
	merged, err := report.Merge([]report.Report{
		shard(2, 3, findingOf(report.Fixed, 1)), shard(0, 3, findingOf(report.Known, 5)), shard(1, 3, findingOf(report.Known, 3)),
	})
	if err != nil {
		t.Fatal(err)
	}
	want := shard(0, 1, findingOf(report.Known, 3))
	want.Traces, want.Rules[0].Checks = 30, 15
	if diff := cmp.Diff([]report.Report{want}, merged); diff != "" {
		t.Error(diff)
	}
}

func TestMergeRefusesShardsOfDifferentRuns(t *testing.T) {
	reseeded := shard(1, 2)
	reseeded.Seed++
	for want, second := range map[string]report.Report{"different seeds": reseeded, "given twice": shard(0, 2), "number of shards": shard(1, 3)} {
		if _, err := report.Merge([]report.Report{shard(0, 2), second}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestARunThatCheckedOnlyForCrashesIsInconclusive(t *testing.T) {
	r := report.Report{Rules: []report.Rule{{Rule: "crash/panic", Checks: 9}, {Rule: "order/pop"}, {Rule: "race/data", Checks: 9}}}
	if r.SetVerdict(); r.Verdict != report.Inconclusive || r.Rules[1].Status != report.Unexercised {
		t.Errorf("the verdict is %s, and order/pop is %s", r.Verdict, r.Rules[1].Status)
	}
}

func TestTooFewSituationsOverAllShardsAreInconclusive(t *testing.T) {
	const advice = "declare more"
	withChecks := func(index, checks int) report.Report {
		r := shard(index, 2)
		r.Traces, r.Steps, r.Rules = 1000, 20_000, []report.Rule{{Rule: "plugin/wake", Checks: 1}}
		r.Minimums = []report.Minimum{{Name: "Quota rejected a pod", Count: checks, Advice: advice}}
		r.SetVerdict()
		return r
	}
	if r := withChecks(0, 4); r.Verdict != report.Inconclusive || !strings.HasSuffix(r.Reason, advice) || !strings.Contains(r.Summary(false), "Quota rejected a pod 4 times.") {
		t.Errorf("4 checks give %s", r.Headline())
	}
	for other, want := range map[int]report.Verdict{4: report.Inconclusive, 900: report.Pass} {
		if merged, err := report.Merge([]report.Report{withChecks(0, 4), withChecks(1, other)}); err != nil || merged[0].Verdict != want {
			t.Errorf("with %d more checks: %v, %v", other, merged, err)
		}
	}
}

func TestANewFindingIsNotMergedIntoAKnownFinding(t *testing.T) {
	shared, fresh := findingOf(report.Known, 1), findingOf(report.New, 9)
	shared.KnownBy, fresh.Key = report.ByBase, "add"
	merged, err := report.Merge([]report.Report{shard(0, 2, shared), shard(1, 2, fresh)})
	if err != nil || len(merged[0].Findings) != 2 || merged[0].Verdict != report.Fail {
		t.Error(merged, err)
	}
}

func TestTextFromATargetIsEscapedInEveryFormat(t *testing.T) {
	const words = faulty.Markup + "]]>\nadd b"
	f := findingOf(report.New, 1)
	f.Message, f.Details, f.Trace = words, words, "add a\n"
	f.Frames = []check.Frame{{
		Steps:  []string{"add a"},
		Pods:   []check.Value{{Name: words, Model: "gone", Real: "active", Wrong: true}},
		Gauges: []check.Value{{Name: words, Model: "0", Real: "1", Wrong: true}},
	}}
	reports, dir := []report.Report{shard(0, 1, f)}, t.TempDir()
	reports[0].Target = "../" + words
	save(t, dir, reports)
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	if page := read("report.html"); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;alert(1)") {
		t.Error("the page does not show the markup as text")
	}
	var suites struct {
		Failures []string `xml:"testsuite>testcase>failure"`
	}
	if err := xml.Unmarshal([]byte(read("junit.xml")), &suites); err != nil || len(suites.Failures) != 1 || !strings.Contains(suites.Failures[0], "<script>") {
		t.Errorf("the XML gave %q, %v", suites.Failures, err)
	}
	if text := reports[0].Text(true) + report.Timeline(f.Frames) + report.Matrix(reports); strings.Contains(text, "\x1b") {
		t.Error("an escape sequence reaches the terminal")
	}
	if summary := read("summary.md"); strings.Count(summary, "| ` new ` |") != 1 || strings.Contains(summary, "\x1b") {
		t.Errorf("the summary is:\n%s", summary)
	}
	saved := reports[0].Findings[0].File
	if tr, err := trace.ReadFile(saved); err != nil || tr.Len() != 1 || !strings.HasPrefix(saved, dir) {
		t.Errorf("%s holds %v, %v", saved, tr, err)
	}
}
