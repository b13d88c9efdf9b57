package props_test

import (
	"flag"
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/faulty"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

// How Check fails is tested from outside, by the scripts of cmd/conform.

func TestMain(m *testing.M) {
	// The command line is parsed later, so it can still choose another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

func TestImplConforms(t *testing.T) {
	for _, on := range []bool{true, false} {
		props.Check(t, impl.Target(), props.Feature(trace.PopFromBackoff, on), props.AllFeatures(), props.Concurrent())
	}
}

func TestAKnownFindingPassesAndIsNotSaved(t *testing.T) {
	out := t.TempDir()
	props.Check(t, faulty.Target(faulty.Gauge), props.Known("gauge/pending:gated-high"), props.Out(out))
	if saved, err := os.ReadDir(out); err != nil || len(saved) > 0 {
		t.Errorf("saved %v, %v", saved, err)
	}
}

func TestTracesHonourOptions(t *testing.T) {
	traces := props.Traces(t, impl.Target(), props.Set("max-backoff", "3s"), props.Feature(trace.PopFromBackoff, false))
	rapid.Check(t, func(t *rapid.T) {
		if tr := traces.Draw(t, "trace"); tr.Settings.MaxBackoff != 3*time.Second || tr.Features[trace.PopFromBackoff] || tr.Len() == 0 {
			t.Fatal(tr)
		}
	})
}
