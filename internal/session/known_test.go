package session_test

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

const gaugeID = "gauge/pending:gated-high"

// buggy wraps a correct queue. It calls onDelete before a gated pod is deleted, and onActivate before each activation.
type buggy struct {
	faulty.Correct
	onDelete, onActivate func(*buggy)
	extra, memory        float64
}

func with(onDelete, onActivate func(*buggy)) target.Target {
	return faulty.Wrap(func(q faulty.Correct) target.Queue {
		return &buggy{Correct: q, onDelete: onDelete, onActivate: onActivate}
	})
}

func (q *buggy) Delete(pod *v1.Pod) error {
	gated := slices.ContainsFunc(q.List(), func(m target.Member) bool { return m.Name == pod.Name && m.Place == trace.Gated })
	if gated && q.onDelete != nil {
		q.onDelete(q)
	}
	return q.Correct.Delete(pod)
}

func (q *buggy) Activate(pod *v1.Pod) error {
	if q.onActivate != nil {
		q.onActivate(q)
	}
	return q.Correct.Activate(pod)
}

func (q *buggy) Pending() []target.Reading {
	readings := q.Correct.Pending()
	for i := range readings {
		if readings[i].Pool == trace.Gated {
			readings[i].Value += q.extra
		}
	}
	return readings
}

func miscount(q *buggy) { q.extra++ }
func crashHere(*buggy)  { panic("here") }
func crashThere(*buggy) { panic("there") }

// store saves a report's findings and loads them again.
func store(t *testing.T, r report.Report) []session.File {
	t.Helper()
	dir := t.TempDir()
	if err := report.NewFolder(dir, r.Target, nil).Save(r.Findings); err != nil {
		t.Fatal(err)
	}
	known, err := session.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func ending(r report.Report, status report.Status, step string) bool {
	last := regexp.MustCompile(`\n` + step + ` [^\n]*\n$`)
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Status == status && last.MatchString(f.Trace) })
}

func knownFile(t *testing.T, text string) []session.File {
	return []session.File{{Path: "known.trace", Trace: parse(t, text)}}
}

func TestAKnownFindingAcceptsItsOwnBugAndNoOther(t *testing.T) {
	one, two := with(miscount, nil), with(miscount, miscount)
	known := store(t, search(t, one, session.Options{}, 1))
	for seed := range uint64(3) {
		if r := search(t, one, session.Options{Known: known}, 2+seed); r.Verdict != report.Pass {
			t.Error(r.Text(true))
		}
	}
	// A known finding never matches by id alone, even under other flags or when its file has no remarks.
	for _, opts := range []session.Options{
		{Known: known}, {Known: known, Scope: capability.Scope{AllFeatures: true}}, {Known: knownFile(t, "finding "+gaugeID+"; add a gates; delete a")},
	} {
		r := search(t, two, opts, 2)
		if !ending(r, report.Known, "delete") || !ending(r, report.New, "activate") || !strings.Contains(r.Text(false), "--base") {
			t.Fatal(r.Text(true))
		}
	}
	both := store(t, search(t, two, session.Options{}, 1))
	if r := search(t, one, session.Options{Known: both}, 3); !ending(r, report.Fixed, "activate") || ending(r, report.Fixed, "delete") {
		t.Error(r.Text(true))
	}
}

func TestAKnownIDAcceptsEveryBugWithThatID(t *testing.T) {
	if r := search(t, with(miscount, miscount), session.Options{KnownIDs: []string{gaugeID}}, 2); r.Verdict != report.Pass || len(r.Findings) != 1 {
		t.Error(r.Text(true))
	}
}

func TestOneNewViolationFailsEvenALongRun(t *testing.T) {
	s, try := start(t, with(miscount, miscount), session.Options{Known: knownFile(t, "finding "+gaugeID+"; add a gates; delete a")}, nil)
	s.Count(&check.Tally{Traces: 1_000_000})
	if err := try("add a gates; activate a"); err != nil || s.Report("t").Verdict != report.Fail {
		t.Error(err, s.Report("t").Findings)
	}
}

func TestTheCorpusFindsANewBugWithAKnownFindingsID(t *testing.T) {
	runner := local(t, with(miscount, miscount))
	s, err := session.New(runner.Runner.Info, session.Options{Known: knownFile(t, "finding "+gaugeID+"; add a gates; delete a")})
	if err == nil {
		err = s.Begin(t.Context(), runner)
	}
	if r := s.Report("t"); err != nil || !ending(r, report.New, "activate") {
		t.Error(err, r.Text(false))
	}
}

func TestAKnownCrashIsMatchedByItsFunction(t *testing.T) {
	known := store(t, search(t, with(crashHere, nil), session.Options{}, 1))
	for name, c := range map[string]struct {
		target target.Target
		want   report.Verdict
	}{
		"the same crash at another step":                {with(crashHere, crashHere), report.Pass},
		"another crash beside it":                       {with(crashHere, crashThere), report.Fail},
		"a different crash at the known finding's step": {with(crashThere, nil), report.Fail},
	} {
		r := search(t, c.target, session.Options{Known: known}, 2)
		if isNew := slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.Status == report.New && f.Where == "crashThere" }); r.Verdict != c.want || isNew != (c.want == report.Fail) {
			t.Errorf("%s:\n%s", name, r.Text(false))
		}
	}
}

func TestAKnownPanicWithNoSavedFunctionIsMatchedByItsMessage(t *testing.T) {
	for got, want := range map[string]report.Verdict{"here": report.Pass, "assignment to entry in nil map": report.Fail} {
		known := knownFile(t, "finding crash/panic:in-call; add a gates; delete a")
		known[0].Remarks, _ = report.ParseRemarks("# the target: want a clean run, got panic: " + got + "\r\n")
		if r := search(t, with(crashHere, nil), session.Options{Known: known}, 1); r.Verdict != want {
			t.Errorf("%s:\n%s", got, r.Text(false))
		}
	}
}

func TestWhatAKnownFindingAcceptsAndWhenItIsFixed(t *testing.T) {
	const finding = "finding " + gaugeID + "; "
	for name, c := range map[string]struct {
		target      target.Target
		entry, want string
	}{
		"still there":                 {with(miscount, nil), finding + "add a gates; delete a", "known"},
		"with no id":                  {with(miscount, nil), "add a hold; delete a", "new"},
		"gone":                        {with(nil, nil), finding + "add a gates; delete a", "fixed"},
		"its trace does not fail":     {with(miscount, nil), finding + "add a", "fixed new"},
		"it fails at an earlier step": {with(miscount, miscount), finding + "add a gates; activate a; delete a", "new"},
		"another bug ends it early":   {with(miscount, crashHere), finding + "add a gates; activate a; delete a", "new"},
		"the target cannot run it":    {with(miscount, nil), finding + "add a gates; lag; delete a", "new"},
		"the target lacks its rule":   {with(nil, nil), "finding gauge/plugin:high-after-delete; add a", ""},
	} {
		var got []string
		for _, f := range search(t, c.target, session.Options{Known: knownFile(t, c.entry), NoCorpus: true}, 1).Findings {
			got = append(got, string(f.Status))
		}
		if slices.Sort(got); strings.Join(slices.Compact(got), " ") != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAKnownFindingSavedUnderOtherFlagsIsNotReportedFixed(t *testing.T) {
	known := knownFile(t, "finding "+gaugeID+"; add a gates; delete a")
	known[0].Flags = []string{"--invariants"}
	if r := search(t, with(nil, nil), session.Options{Known: known}, 1); r.Verdict != report.Pass {
		t.Error(r.Text(false))
	}
}

func TestAKnownFindingThatRarelyFailsIsNotReportedFixed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	rare := with(func(q *buggy) {
		if random.IntN(100) == 0 {
			q.extra++
		}
	}, nil)
	s, try := start(t, rare, session.Options{}, nil)
	for len(s.Report("t").Findings) == 0 {
		if err := try("add a gates; delete a"); err != nil {
			t.Fatal(err)
		}
	}
	stored := store(t, s.Report("t"))
	if rate := stored[0].Rate; rate == nil || rate.Failures*20 > rate.Runs {
		t.Fatalf("the rate is %v", rate)
	}
	for _, known := range [][]session.File{stored, knownFile(t, "finding "+gaugeID+"; add a gates; delete a")} {
		for range 10 {
			if s, _ := start(t, rare, session.Options{Known: known}, nil); s.Report("t").Findings[0].Status != report.Known {
				t.Fatal(s.Report("t").Findings)
			}
		}
	}
}

func TestTwoBugsWithOneIDAreBothReported(t *testing.T) {
	r := search(t, with(miscount, miscount), session.Options{NoCorpus: true}, 1)
	if !ending(r, report.New, "activate") || !ending(r, report.New, "delete") || len(store(t, r)) != len(r.Findings) {
		t.Fatal(r.Text(true))
	}
}

func TestAnotherTargetsKnownFindingsAreNotLoaded(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"top.trace", "mine/deep/a.trace", "theirs/b.trace", "notes/c.txt"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil || os.WriteFile(path, []byte("add a"), 0o644) != nil {
			t.Fatal("cannot write ", path)
		}
	}
	known, foreign, err := session.LoadKnown(dir, func(folder string) bool { return folder == "mine" })
	if err != nil || len(known) != 2 || !slices.Equal(foreign, []string{"theirs"}) {
		t.Error(known, foreign, err)
	}
}

func TestAnUpstreamBugIsNamedOnlyWhereItCertainlyMatches(t *testing.T) {
	bug := check.Bug{
		Name: "delete", Severity: check.High, Traces: []trace.Trace{parse(t, "add a gates; delete a")},
		Patterns: check.Filter{{Trigger: &check.Trigger{Replace: regexp.MustCompile(`(?m)^delete .*`), With: "event quota"}}},
	}
	opts := session.Options{Bugs: []check.Bug{bug}, KnownUpstream: true, NoCorpus: true}
	if r := search(t, with(miscount, nil), opts, 1); r.Verdict != report.Pass || len(r.Findings) != 1 || r.Findings[0].Bug != "delete" {
		t.Error(r.Text(true))
	}
	r := search(t, with(miscount, miscount), opts, 1)
	for _, f := range r.Findings {
		if isDelete := strings.Contains(f.Trace, "\ndelete"); (f.Bug != "") != isDelete || (f.Status == report.Known) != isDelete {
			t.Errorf("a %s finding is attributed to the bug %q:\n%s", f.Status, f.Bug, f.Trace)
		}
	}
	if r.Verdict != report.Fail {
		t.Error(r.Text(true))
	}

	// If the bug's example trace passes on the target, no finding gets the bug's name, even if the bug's pattern matches.
	opts.Bugs[0].Patterns = check.Filter{{IDs: []string{gaugeID}}}
	if r := search(t, with(nil, miscount), opts, 1); r.Verdict != report.Fail || r.Findings[0].Bug != "" {
		t.Error(r.Text(true))
	}
}
