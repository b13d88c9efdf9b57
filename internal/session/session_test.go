package session_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/corpus"
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/internal/session"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

func parse(t *testing.T, steps string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("t", []byte(strings.ReplaceAll(steps, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func local(t *testing.T, tgt target.Target) *session.Local {
	t.Helper()
	d, err := run.New(t, tgt)
	if err != nil {
		t.Fatal(err)
	}
	return &session.Local{T: t, Runner: d}
}

// start begins a session with no corpus, and returns a function that runs one trace. If wrap is not nil, it wraps the runner.
func start(t *testing.T, tgt target.Target, opts session.Options, wrap func(session.Runner) session.Runner) (*session.Session, func(steps string) error) {
	t.Helper()
	opts.NoCorpus = true
	target := local(t, tgt)
	var runner session.Runner = target
	if wrap != nil {
		runner = wrap(runner)
	}
	s, err := session.New(target.Runner.Info, opts)
	if err == nil {
		err = s.Begin(t.Context(), runner)
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, func(steps string) error { return s.Try(t.Context(), runner, parse(t, steps)) }
}

// search begins a session and runs one block of traces.
func search(t *testing.T, tgt target.Target, opts session.Options, seed uint64) report.Report {
	t.Helper()
	runner := local(t, tgt)
	s, err := session.New(runner.Runner.Info, opts)
	if err != nil {
		t.Fatal(err)
	}
	err = s.Begin(t.Context(), runner)
	generator, source := generate.New(s.Info(), opts.Scope), generate.Seeded(seed, 0)
	for i := 0; i < generate.BlockSize && err == nil; i++ {
		err = s.Try(t.Context(), runner, generator.Trace(source))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s.Report("test")
}

func TestImplPassesTheWholeCorpus(t *testing.T) {
	r := search(t, impl.Target(), session.Options{Scope: capability.Scope{AllFeatures: true, Concurrent: true}}, 1)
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

// A corpus trace must set every feature gate that its expect lines depend on.
func TestTheCorpusHoldsUnderEveryFeatureGate(t *testing.T) {
	for feature := range impl.Target().Features {
		for _, on := range []bool{true, false} {
			scope := capability.Scope{Features: trace.Features{feature: on}, AllFeatures: true, Concurrent: true}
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
