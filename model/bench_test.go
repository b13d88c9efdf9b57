package model

import (
	"fmt"
	"strings"
	"testing"
)

// BenchmarkStep shows how the cost of Apply and Advance grows with the number of pods.
func BenchmarkStep(b *testing.B) {
	for _, c := range []struct{ name, cycle string }{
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
				m, cycle := after(b, Traits{}, text.String()), parse(b, c.cycle).Steps
				p := m.byName["p0"]
				for i := 0; b.Loop(); i++ {
					step := cycle[i%len(cycle)]
					m.Apply(step)
					if m.Popping() && m.Popped([]Version{{p.name, p.generation}}) != nil {
						b.Fatal("the model does not accept a pop of p0")
					}
					m.Advance(step.Duration + Tick)
				}
			})
		}
	}
}
