package props_test

import (
	"os"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/internal/selfcheck/faulty"
	_ "github.com/queueconform/queueconform/internal/selfcheck/seeded"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

// How Check fails is tested from outside, by the scripts of cmd/conform.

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
