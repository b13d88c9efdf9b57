package conformance

// .ci/bench puts this file beside the adapter of each queue of keys.

import (
	"testing"

	"github.com/queueconform/queueconform/internal/selfcheck/bench"
	"github.com/queueconform/queueconform/trace"
)

func TestKeyStep(t *testing.T) {
	bench.Compare(t, "KeyStep", func() []bench.Case {
		return bench.StepCases(t, queueTarget(), func(trace.Trace) bool { return false })
	})
}
