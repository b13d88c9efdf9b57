package props_test

import (
	"flag"
	"strconv"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/queueconform/queueconform/adapters/impl"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

func TestTracesHonourOptions(t *testing.T) {
	traces := props.Traces(t, impl.Target(), props.Set("max-backoff", "3s"), props.Feature(trace.PopFromBackoff, false), props.Without("delete"))
	rapid.Check(t, func(t *rapid.T) {
		tr := traces.Draw(t, "trace")
		if tr.Settings.MaxBackoff != 3*time.Second || tr.Features[trace.PopFromBackoff] || tr.Len() == 0 || tr.Concurrent() || holds(tr, trace.Delete) {
			t.Fatal(tr)
		}
	})
}

func TestTracesReachEveryTypeOfStep(t *testing.T) {
	traces := props.Traces(t, impl.Target(), props.AllFeatures(), props.Concurrent())
	seen, concurrent := map[trace.Op]bool{}, false
	for seed := range 200 {
		tr := traces.Example(seed)
		if _, err := trace.Parse("drawn", []byte(tr.String())); err != nil {
			t.Fatal(err)
		}
		for _, step := range tr.Steps {
			seen[step.Op], concurrent = true, concurrent || step.Concurrent
		}
	}
	for op := range trace.Close {
		if wholeScheduler := op == trace.Lag || op == trace.CatchUp; seen[op] == wholeScheduler || !concurrent {
			t.Errorf("drew %s: %t; drew a batch: %t", op, seen[op], concurrent)
		}
	}
}

// holds reports whether a trace has steps of these types, in this order.
func holds(t trace.Trace, ops ...trace.Op) bool {
	for _, step := range t.Steps {
		if len(ops) > 0 && step.Op == ops[0] {
			ops = ops[1:]
		}
	}
	return len(ops) == 0
}

// failing discards rapid's errors, so that a property can fail without failing the test.
type failing struct{ *testing.T }

func (failing) Logf(string, ...any)   {}
func (failing) Errorf(string, ...any) {}

func setFlag(t *testing.T, name, value string) {
	before := flag.Lookup(name).Value.String()
	if err := flag.Set(name, value); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = flag.Set(name, before) })
}

func TestRapidShrinksAPropertyOfYourOwn(t *testing.T) {
	traces := props.Traces(t, impl.Target())
	setFlag(t, "rapid.nofailfile", "true")
	for seed := 1; seed <= 10; seed++ {
		setFlag(t, "rapid.seed", strconv.Itoa(seed*1000))
		var last trace.Trace
		rapid.Check(failing{t}, func(t *rapid.T) {
			if tr := traces.Draw(t, "trace"); holds(tr, trace.Pop, trace.Fail, trace.Delete) {
				last = tr
				t.Fatal("a pop, then a fail, then a delete")
			}
		})
		if last.Len() == 0 || last.Len() > 5 {
			t.Errorf("seed %d shrank to\n%s", seed, last)
		}
	}
}
