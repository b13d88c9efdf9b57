// Package props checks a scheduling queue against the reference model, in a Go test:
//
//	func TestQueue(t *testing.T) {
//		props.Check(t, target.Target{New: newAdapter})
//	}
//
// Package target says what an adapter implements.
package props

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/internal/engine/search/generate"
	"github.com/queueconform/queueconform/internal/library"
	"github.com/queueconform/queueconform/internal/report"
	"github.com/queueconform/queueconform/internal/worker"
	"github.com/queueconform/queueconform/target"
)

// Check replays the corpus on a target and then draws traces with rapid, as
// many as -rapid.checks says and from -rapid.seed if that is set. It goes on
// after a finding, and reports each one once, as a shrunk trace.
//
// Under `conform run`, the test serves as a worker instead. The options hold
// unless a flag overrides them, but [AllFeatures], [Concurrent] and [Out] take their flags.
func Check(t *testing.T, tgt target.Target, options ...Option) {
	t.Helper()
	opts := library.Collect(t, options)
	if worker.Wanted() {
		opts.Serve(t, tgt)
		return
	}
	suite := opts.Open(t, tgt)
	err := suite.Begin(t.Context(), suite.Runner)
	generator := generate.New(suite.Profile(), opts.Scope)
	count := 0
	// The property never fails: rapid would stop at the first finding, and could shrink it into another.
	rapid.Check(quiet{t}, func(rt *rapid.T) {
		// Guided traces go deeper than those of Traces, so rapid only seeds them.
		drawn := generator.Trace(generate.Seeded(rapid.Uint64().Draw(rt, "seed"), count))
		count++
		if err == nil {
			err = suite.Try(t.Context(), suite.Runner, drawn)
		}
	})
	r := suite.Save(t)
	for _, f := range r.Findings {
		if f.Status == report.Known {
			t.Logf("known %s: %s", f.ID, report.Plain(f.Message))
		} else {
			t.Error("\n" + r.Describe(f))
		}
	}
	if err != nil {
		t.Error(err)
	} else if r.Verdict == report.Inconclusive {
		t.Error("no verdict: " + r.Reason)
	}
	r.Target, r.Coverage = t.Name(), report.Coverage{}
	t.Log("\n" + r.Summary(false))
}

// quiet drops rapid's word that all tests passed, which findings would contradict.
type quiet struct{ *testing.T }

func (quiet) Logf(string, ...any) {}
