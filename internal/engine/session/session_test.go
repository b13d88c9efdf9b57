package session_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/engine/driver"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/engine/session"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// search begins a session and runs one block of traces.
func search(t *testing.T, tgt target.Target, opts session.Options, seed uint64) report.Report {
	t.Helper()
	d, err := driver.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	s, err := session.New(d.Profile, opts)
	if err != nil {
		t.Fatal(err)
	}
	runner := &session.Local{T: t, Driver: d}
	err = s.Begin(t.Context(), runner)
	generator, source := generate.New(d.Profile, opts.Scope), generate.Seeded(seed, 0)
	for i := 0; i < generate.BlockSize && err == nil; i++ {
		err = s.Try(t.Context(), runner, generator.Trace(source))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.Report("test")
}

func TestImplPassesTheWholeCorpus(t *testing.T) {
	r := search(t, impl.Target(), session.Options{Scope: profile.Scope{AllFeatures: true, Concurrent: true}}, 1)
	if r.Verdict != report.Pass {
		t.Error(r.Text(false))
	}
	for _, skip := range r.Skipped {
		if !strings.HasPrefix(skip.Trace, "corpus/lag-") {
			t.Errorf("%s was skipped: %s", skip.Trace, skip.Reason)
		}
	}
	stored := 0
	for range corpus.All() {
		stored++
	}
	if r.Replayed+len(r.Skipped) != stored {
		t.Errorf("%d replayed and %d skipped, of %d", r.Replayed, len(r.Skipped), stored)
	}
}

// A corpus trace must fix each feature gate that its expect lines depend on.
func TestTheCorpusHoldsUnderEveryFeatureGate(t *testing.T) {
	for feature := range impl.Target().Features {
		for _, on := range []bool{true, false} {
			scope := profile.Scope{Features: trace.Features{feature: on}, AllFeatures: true, Concurrent: true}
			if r := search(t, impl.Target(), session.Options{Scope: scope}, 1); r.Verdict != report.Pass {
				t.Errorf("%s=%t:\n%s", feature, on, r.Text(false))
			}
		}
	}
}

func TestEverySeedShrinksToTheSameTraces(t *testing.T) {
	want := map[string]string{"gauge/pending:gated-high": "add a gates\ndelete a\n"}
	for seed := range uint64(5) {
		got := map[string]string{}
		for _, f := range search(t, faulty.Target(faulty.Gauge), session.Options{NoCorpus: true}, seed).Findings {
			if f.Variant != 0 {
				continue
			}
			header, steps, _ := strings.Cut(f.Trace, "\n\n")
			if got[f.ID] = steps; !strings.HasSuffix(header, trace.DefaultSettings().String()) {
				t.Errorf("seed %d: the header has more than the default settings:\n%s", seed, header)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("seed %d:\n%s", seed, diff)
		}
	}
}

func TestKnownFindings(t *testing.T) {
	entry := func(text string) session.File {
		tr, err := trace.Parse("known", []byte(strings.ReplaceAll(text, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		return session.File{Path: "known.trace", Trace: tr}
	}
	gauge := entry("finding gauge/pending:gated-high; add a gates; delete a")
	for name, c := range map[string]struct {
		fault faulty.Fault
		known session.File
		want  string
	}{
		"still there":        {faulty.Gauge, gauge, "pass: known gauge/pending:gated-high"},
		"beside a new one":   {faulty.Both, gauge, "fail: known gauge/pending:gated-high, new membership/activate:ignored"},
		"gone":               {faulty.None, gauge, "fail: fixed gauge/pending:gated-high"},
		"with no id":         {faulty.Gauge, entry("add a hold; delete a"), "pass: known gauge/pending:gated-high"},
		"by another trace":   {faulty.Gauge, entry("finding gauge/pending:gated-high; add a"), "pass: known gauge/pending:gated-high"},
		"of the same rule":   {faulty.Gauge, entry("finding gauge/pending:gated-low; add a"), "fail: new gauge/pending:gated-high, fixed gauge/pending:gated-low"},
		"with unusable step": {faulty.None, entry("finding crash/error:other; lag"), "pass: "},
		"with unusable rule": {faulty.None, entry("finding gauge/plugin:high-after-delete; add a"), "pass: "},
	} {
		r := search(t, faulty.Target(c.fault), session.Options{Known: []session.File{c.known}}, 1)
		var findings []string
		for _, f := range r.Findings {
			findings = append(findings, string(f.Status)+" "+f.ID)
		}
		if got := string(r.Verdict) + ": " + strings.Join(slices.Compact(findings), ", "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
