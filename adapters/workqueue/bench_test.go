package workqueue_test

import (
	"testing"

	adapter "github.com/queueconform/queueconform/adapters/workqueue"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func TestKeyStep(t *testing.T) {
	test.Compare(t, "KeyStep", func() []test.Case {
		return test.StepCases(t, adapter.Target(newQueue), func(trace.Trace) bool { return false })
	})
}
