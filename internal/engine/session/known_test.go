package session_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

const gaugeID = "gauge/pending:gated-high"

// twoFaults has the fault of faulty.Gauge, and raises the same gauge whenever a pod is activated.
func twoFaults() target.Target {
	first := faulty.Target(faulty.Gauge)
	return target.Target{Features: first.Features, New: func(cfg target.Config) (target.Queue, error) {
		q, err := first.New(cfg)
		if err != nil {
			return nil, err
		}
		return &countsActivations{Sound: q.(faulty.Sound)}, nil
	}}
}

type countsActivations struct {
	faulty.Sound
	n float64
}

func (q *countsActivations) Activate(pod *v1.Pod) error {
	q.n++
	return q.Sound.Activate(pod)
}

func (q *countsActivations) Pending() []target.Reading {
	readings := q.Sound.Pending()
	for i := range readings {
		if readings[i].Pool == trace.Gated {
			readings[i].Value += q.n
		}
	}
	return readings
}

// store saves a report's findings and loads them again.
func store(t *testing.T, r report.Report, dir string) []session.File {
	t.Helper()
	if err := r.SaveTraces(dir); err != nil {
		t.Fatal(err)
	}
	known, err := session.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return known
}

func ending(r report.Report, status report.Status, step string) bool {
	return slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
		return f.ID == gaugeID && f.Status == status && strings.HasSuffix(f.Trace, step+" a\n")
	})
}

func TestAKnownFindingAcceptsItsOwnFaultAndNoOther(t *testing.T) {
	dir := t.TempDir()
	known := store(t, search(t, faulty.Target(faulty.Gauge), session.Options{}, 1), dir)
	for seed := range uint64(3) {
		if r := search(t, faulty.Target(faulty.Gauge), session.Options{Known: known}, 2+seed); r.Verdict != report.Pass {
			t.Error(r.Text(true))
		}
	}
	r := search(t, twoFaults(), session.Options{Known: known}, 2)
	if r.Verdict != report.Fail || !ending(r, report.Known, "delete") || !ending(r, report.New, "activate") {
		t.Fatal(r.Text(true))
	}
	// Saved beside the entry, the new findings leave it as it is, and are then accepted too.
	both := store(t, r, dir)
	i := slices.IndexFunc(both, func(f session.File) bool { return f.Path == known[0].Path })
	if len(both) != len(r.Findings) || both[i].Trace.Len() != known[0].Trace.Len() || both[i].Needs.String() != known[0].Needs.String() {
		t.Errorf("the folder holds %v", both)
	}
	if r := search(t, twoFaults(), session.Options{Known: both}, 3); r.Verdict != report.Pass {
		t.Error(r.Text(true))
	}
	// Once the second fault is mended, the first does not keep its entries alive.
	if r := search(t, faulty.Target(faulty.Gauge), session.Options{Known: both}, 3); !ending(r, report.Fixed, "activate") {
		t.Error(r.Text(true))
	}
}

func TestWhatMatchesByIDAlone(t *testing.T) {
	known := store(t, search(t, faulty.Target(faulty.Gauge), session.Options{}, 1), t.TempDir())
	for name, opts := range map[string]session.Options{
		"an id":                 {KnownIDs: []string{gaugeID}},
		"an entry of format 1":  {Known: []session.File{{Path: known[0].Path, Trace: known[0].Trace}}},
		"a run of a wide scope": {Known: known, Scope: profile.Scope{AllFeatures: true}},
		"a fuzzer":              {Known: known, Fuzzing: true},
	} {
		if r := search(t, twoFaults(), opts, 2); r.Verdict != report.Pass || len(r.Findings) != 1 {
			t.Errorf("%s:\n%s", name, r.Text(true))
		}
	}
}

func TestTheShortestTraceOfAnIDHidesNoOtherFault(t *testing.T) {
	r := search(t, twoFaults(), session.Options{NoCorpus: true}, 1)
	if !ending(r, report.New, "activate") || !ending(r, report.New, "delete") {
		t.Fatal(r.Text(true))
	}
	if files := store(t, r, t.TempDir()); len(files) != len(r.Findings) || filepath.Base(files[0].Path) != "gauge_pending_gated-high.2.trace" {
		t.Errorf("%d findings were saved as %v", len(r.Findings), files)
	}
}

// start begins a session with no corpus, and returns a function that tries one trace.
func start(t *testing.T, tgt target.Target, opts session.Options, wrap func(session.Runner) session.Runner) (*session.Session, func(steps string) error) {
	t.Helper()
	d, err := driver.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	opts.NoCorpus = true
	s, err := session.New(d.Profile, opts)
	if err != nil {
		t.Fatal(err)
	}
	runner := wrap(&session.Local{T: t, Driver: d})
	if err := s.Begin(t.Context(), runner); err != nil {
		t.Fatal(err)
	}
	return s, func(steps string) error {
		tr, err := trace.Parse("t", []byte(strings.ReplaceAll(steps, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		return s.Try(t.Context(), runner, tr)
	}
}

func TestASightingAsRareAsAWayNeverSeenFailsNoRun(t *testing.T) {
	known := store(t, search(t, faulty.Target(faulty.Gauge), session.Options{}, 1), t.TempDir())
	s, try := start(t, twoFaults(), session.Options{Known: known}, func(r session.Runner) session.Runner { return r })
	s.Count(&finding.Tally{Traces: 100})
	for sightings := 1; sightings <= 40; sightings++ {
		if err := try("add a gates; activate a"); err != nil {
			t.Fatal(err)
		}
		if r := s.Report("t"); sightings == 3 && (r.Verdict != report.Pass || !strings.Contains(r.Text(false), "seen too seldom")) {
			t.Error(r.Text(false))
		}
	}
	if r := s.Report("t"); !ending(r, report.New, "activate") {
		t.Error(r.Text(false))
	}
}
