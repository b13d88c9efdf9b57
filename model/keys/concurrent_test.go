package keys_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func TestStepsThatRunConcurrentlyWithAPop(t *testing.T) {
	for _, c := range []struct{ before, steps, popped, want string }{
		{"add a", "update a label", "a", "a in-flight, depth 0 to 1"},
		// The cache has the new pod before the queue is told of the add.
		{"add a; delete a", "add a", "a", "a in-flight, depth 0 to 1"},
		{"add a", "delete a", "", "depth 0"},
		{"add a", "delete a", "a", "no order"},
		{"add a; add b", "delete a", "b", "a gone or active, b in-flight, depth 0 to 1"},
		{"add a; pop; gets a", "fail a error", "a", "no order"},
		{"add a; pop; gets a", "fail a error; event node", "a", "a in-flight, depth 0"},
	} {
		m, _ := script{keys: model.KeyTraits{ActiveCountsReadded: true}, lines: c.before}.play(t)
		m.Apply(trace.Step{Op: trace.Pop, Wait: true, Concurrent: true})
		before, history := describe(m), model.History{Steps: parse(t, strings.Split(c.steps, "; ")...).Steps}
		if c.popped != "" {
			history.Popped = []model.Version{{Name: c.popped}}
		}
		got := "no order"
		explained, exhaustive := m.Explain(history, func(model.Reference) bool { return true })
		if explained != nil {
			got = describe(explained)
		}
		if got != c.want || !exhaustive || describe(m) != before {
			t.Errorf("%+v: got %s, and the model went from %s to %s", c, got, before, describe(m))
		}
	}
}
