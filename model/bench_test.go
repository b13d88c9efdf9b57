package model

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkStep shows how the cost of a step and its tick grows with the number of pods.
func BenchmarkStep(b *testing.B) {
	for _, c := range []struct{ name, lap string }{
		{"update", "update p0 label"},
		{"attempt", "pop; fail p0 fit; activate p0"},
		{"event", "event quota"},
		{"advance", "advance 1ms"},
		{"restart", "restart"},
	} {
		for _, pods := range []int{9, 90, 900} {
			b.Run(fmt.Sprintf("%s/pods=%d", c.name, pods), func(b *testing.B) {
				var text strings.Builder
				text.WriteString("set max-unschedulable=1000h; add-group g; add p0 priority=1;")
				for i := 1; i < pods; i++ {
					fmt.Fprintf(&text, "add p%d %s;", i, []string{"", "hold", "group=g"}[i%3])
				}
				m, lap := after(b, Traits{}, text.String()), parse(b, c.lap).Steps
				p := m.byName["p0"]
				for i := 0; b.Loop(); i++ {
					step := lap[i%len(lap)]
					m.Apply(step)
					if m.Popping() && m.Popped([]Version{{p.name, p.generation}}) != nil {
						b.Fatal("p0 is not in turn")
					}
					m.Advance(step.Duration + Tick)
				}
			})
		}
	}
}
