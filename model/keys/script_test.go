package keys_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/model/keys"
	"github.com/queueconform/queueconform/trace"
)

// script is a model, and the lines that are played on it. Semicolons part the lines.
//
// Beside the steps of a trace there is "gets a", for a pop that returns a. It takes no time, and the pop before it takes none.
type script struct {
	name   string
	keys   model.KeyTraits
	traits model.Traits
	lines  string
	// want is the first objection or, with none, the places of every key and then the gauge of the active pool.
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
			if objection := m.Popped([]model.Version{{Name: name}}); objection != nil {
				return m, objection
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
	faults := map[model.MismatchReason]string{model.NotPoppable: "not poppable", model.OutOfTurn: "out of turn", model.WrongTie: "wrong tie"}
	for _, s := range scripts {
		t.Run(s.name, func(t *testing.T) {
			m, objection := s.play(t)
			got := describe(m)
			if objection != nil {
				got = fmt.Sprintf("%s: want %s, got %s", faults[objection.Reason], objection.Want, objection.Got)
			}
			if got != s.want {
				t.Errorf("%s\nwant %s\n got %s", s.lines, s.want, got)
			}
		})
	}
}

// erred leaves a in backoff for a second.
const erred = "add a; pop; gets a; fail a error; "
