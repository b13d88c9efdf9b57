package controllerruntime_test

import (
	"testing"

	"github.com/queueconform/queueconform/adapters/controllerruntime"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func TestKeyStep(t *testing.T) {
	test.Compare(t, "KeyStep", func() []test.Case {
		return test.StepCases(t, controllerruntime.Target(newQueue), func(trace.Trace) bool { return false })
	})
}
