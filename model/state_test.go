package model

import (
	"strings"
	"testing"
)

func TestTheSetOfStatesStaysSmall(t *testing.T) {
	const few = 8
	for _, text := range []string{
		"add a gates; advance 5m;" + strings.Repeat("advance 100ms;", 9000),
		"set max-unschedulable=1ms; add a gates; advance 100h",
		rejected + "gate a;" + strings.Repeat("event node; event quota; advance 7s;", 300),
	} {
		if n := len(after(t, Traits{}, text).byName["a"].states); n > few {
			t.Errorf("%.60s: a has %d states", text, n)
		}
	}
}
