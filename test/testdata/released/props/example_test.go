package props_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

// t stands for the argument of your test. These examples need one, so TestExamples runs them.
var t *testing.T

func TestExamples(test *testing.T) {
	t = test
	ExampleCheck()
	ExampleCheck_options()
	ExampleTraces()
}

func ExampleCheck() {
	props.Check(t, impl.Target())
}

func ExampleCheck_options() {
	props.Check(t, impl.Target(),
		props.Set("max-backoff", "5s"),
		props.Feature(trace.PopFromBackoff, false),
		props.Without("restart"),
		props.Skip("gauge/incoming"),
	)
}

func ExampleTraces() {
	traces := props.Traces(t, impl.Target())
	rapid.Check(t, func(t *rapid.T) {
		drawn := traces.Draw(t, "trace")
		read, err := trace.Parse("drawn", []byte(drawn.String()))
		if err != nil || read.Len() != drawn.Len() {
			t.Fatalf("this trace cannot be read back: %v\n%s", err, drawn)
		}
	})
}
