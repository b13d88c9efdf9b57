package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that nominate, assume or bind a pod to a node.
func init() {
	register(Spec{
		Op: trace.Nominate, Subject: OnePod, Overlap: InOrder, Needs: capability.Nominating | capability.Nominees,
		Call: func(c *Caller, s trace.Step) Call {
			pod, node := c.Given.copy(c.Cluster.Latest(s.Pod)), s.Node
			return func() error { return c.Queue.(target.Nominator).Nominate(pod, node) }
		},
		Draw:     Drawing{Weight: 3, Fill: func(d *Draft) { d.Step.Node = d.nodeOrNone() }},
		Rewrites: asWake,
	}, Spec{
		Op: trace.Assume, Subject: OnePod, Overlap: Alone, Needs: capability.Binding,
		Call: callAssume,
		Draw: Drawing{Weight: 12, Sweeps: true, Fill: func(d *Draft) {
			d.Step.Node, d.Step.Exclusive = d.node(), d.OneIn(2)
		}},
		Simpler:  func(s trace.Step, vary Vary) { vary(s.Exclusive, func(s *trace.Step) { s.Exclusive = false }) },
		Rewrites: asWake,
	}, Spec{
		Op: trace.Bind, Subject: OnePod, Overlap: InOrder, Needs: capability.Binding,
		Requeues: func(s trace.Step) bool { return s.Error },
		Call: func(c *Caller, s trace.Step) Call {
			pod := c.Given.copy(c.Cluster.bind(s.Pod, s.Error))
			return func() error { return c.Queue.(target.Binder).Bind(pod) }
		},
		Draw:    Drawing{Weight: 10, Fill: func(d *Draft) { d.Step.Error = d.OneIn(2) }},
		Simpler: withoutError, Rewrites: asWake,
	})
}

func callAssume(c *Caller, s trace.Step) Call {
	pod := c.Cluster.refreshed(c.Popper.end(s.Pod).object)
	given := c.Given.copy(pod)
	return func() error {
		switch fits, err := c.Queue.(target.Binder).Assume(given, s.Node, s.Exclusive); {
		case err != nil:
			return err
		case !fits:
			return ErrNoRoom
		}
		c.Cluster.assume(pod, s.Node)
		return nil
	}
}

// The steps that delay a write to a pod's status (stall) and then let it reach the API server (land).
func init() {
	register(Spec{
		Op: trace.Stall, Subject: OnePod, Overlap: Alone, Needs: capability.Binding | capability.Stalling,
		Call: func(c *Caller, s trace.Step) Call {
			pod := c.Given.copy(c.Cluster.bind(s.Pod, true))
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
