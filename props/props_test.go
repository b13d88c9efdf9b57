package props_test

import (
	"os"
	"testing"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/test/faulty"
	"github.com/queueconform/queueconform/trace"
)

// The scripts in cmd/conform/testdata test the output of a failing Check in more detail.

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

func init() { test.SeedRapid() }
