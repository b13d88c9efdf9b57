package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// A write to a pod's status that is slow on its way.
func init() {
	describe(Spec{
		Op: trace.Stall, Subject: OnePod, Overlap: Alone, Needs: capability.Binding | capability.Stalling,
		Call: func(c *Caller, s trace.Step) Call {
			pod := c.Given.Copy(c.Cluster.Bind(s.Pod, true))
			return func() error { return c.Queue.(target.Staller).Stall(pod) }
		},
		Draw: Drawing{Weight: 5},
		Simpler: func(_ trace.Step, vary Vary) {
			vary(true, func(s *trace.Step) { s.Op, s.Error = trace.Bind, true })
		},
		Templates: map[int]string{4: "stall a|b|c|d"},
	}, Spec{
		Op: trace.Land, Subject: OnePod, Overlap: Alone, Needs: capability.Binding | capability.Stalling,
		Call: func(c *Caller, s trace.Step) Call {
			return func() error { c.Queue.(target.Staller).Land(s.Pod); return nil }
		},
		Draw:      Drawing{Weight: 5},
		Templates: map[int]string{5: "land a|b|c|d"},
	})
}
