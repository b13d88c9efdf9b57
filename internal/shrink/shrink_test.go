package shrink_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/shrink"
	"github.com/queueconform/queueconform/trace"
)

func oneLine(t trace.Trace) string {
	_, steps, _ := strings.Cut(t.String(), "\n\n")
	return strings.ReplaceAll(strings.TrimSpace(steps), "\n", "; ")
}

func TestShrinks(t *testing.T) {
	custom := capability.CustomSteps{{Form: capability.ParseForm("move a|b|c q1|q2|q3 |late")}}
	for _, c := range []struct{ from, fails, want string }{
		{"add x priority=2 hold; event node; add y; delete y; delete x", `add (\w+).*delete`, "add a; delete a"},
		{"add a; advance 1700ms; advance 2400ms", `advance ([4-9]|\d\d)[.s]|advance.*advance`, "advance 5s"},
		{"add a; pop; and event node; and delete a", `event node; and delete`, "event node; and delete a"},
		{"pop wait; add a; done a", `(pop wait; add a|add a; pop); done`, "add a; pop; done a"},
		// Deleting steps cannot get from the first trace that fails to the second.
		{"add a; gate a; activate a", `^add a; (gate a; activate a|update a hold)$`, "add a; update a hold"},
		{"add a; do move a q3 late", `add a; do move a q[23]`, "add a; do move a q2"},
		{"add b; add c; do move c q1", `add a.*move a|add c.*move c`, "add a; do move a q1"},
	} {
		from, err := trace.Parse("test", []byte(strings.ReplaceAll(c.from, ";", "\n")))
		if err != nil {
			t.Fatal(err)
		}
		got := shrink.Trace(from, capability.Info{Custom: custom}, func(t trace.Trace) (trace.Trace, bool) {
			return t, regexp.MustCompile(c.fails).MatchString(oneLine(t))
		})
		if oneLine(got) != c.want {
			t.Errorf("%s shrank to %s, want %s", c.from, oneLine(got), c.want)
		}
	}
}
