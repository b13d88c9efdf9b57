package keys_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/model/keys"
	"github.com/queueconform/queueconform/trace"
)

// script is a test case: the traits of a model, and the steps to run on it, separated by semicolons.
//
// Besides the steps of a trace, "gets a" says that the running pop returns a. A pop and its "gets" together take one Tick.
type script struct {
	name   string
	keys   model.KeyTraits
	traits model.Traits
	lines  string
	// want is the first mismatch. If there is none, it is the places of every key, followed by the gauge of the active pool.
	want string
}

func parse(t *testing.T, lines ...string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("script", []byte(strings.Join(lines, "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func (s script) play(t *testing.T) (*keys.Model, *model.Mismatch) {
	t.Helper()
	s.traits.Keys = &s.keys
	lines, settings := strings.Split(s.lines, "; "), trace.DefaultSettings()
	if strings.HasPrefix(lines[0], "set ") {
		settings, lines = parse(t, lines[0], "add a").Settings, lines[1:]
	}
	m := keys.New(settings, s.traits)
	for _, line := range lines {
		if name, ok := strings.CutPrefix(line, "gets "); ok {
			if mismatch := m.Popped([]model.Version{{Name: name}}); mismatch != nil {
				return m, mismatch
			}
			m.Advance(model.Tick)
			continue
		}
		step := parse(t, line).Steps[0]
		if !m.Applies(step) {
			t.Fatalf("%s does not apply", line)
		}
		m.Apply(step)
		if step.Op != trace.Pop || step.Wait {
			m.Advance(step.Duration + model.Tick)
		}
	}
	return m, nil
}

func describe(m model.Reference) string {
	var parts []string
	for _, pod := range m.AppendPods(nil) {
		parts = append(parts, pod.Name+" "+pod.Places.String())
	}
	return strings.Join(append(parts, "depth "+m.Gauges().Pools[trace.Active].String()), ", ")
}

func check(t *testing.T, scripts ...script) {
	t.Helper()
	reasons := map[model.MismatchReason]string{model.NotPoppable: "not poppable", model.OutOfTurn: "out of turn", model.WrongTie: "wrong tie"}
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			m, mismatch := s.play(t)
			got := describe(m)
			if mismatch != nil {
				got = fmt.Sprintf("%s: want %s, got %s", reasons[mismatch.Reason], mismatch.Want, mismatch.Got)
			}
			if got != s.want {
				t.Errorf("%s\nwant %s\n got %s", s.lines, s.want, got)
			}
		})
	}
}

// erred is a prefix that leaves key a in backoff for one second, after an error.
const erred = "add a; pop; gets a; fail a error; "
