package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that give a pod a node.
func init() {
	describe(Spec{
		Op: trace.Nominate, Subject: OnePod, Overlap: InOrder, Needs: capability.Nominating | capability.Nominees,
		Call: func(c *Caller, s trace.Step) Call {
			pod, node := c.Given.Copy(c.Cluster.Latest(s.Pod)), s.Node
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
			pod := c.Given.Copy(c.Cluster.Bind(s.Pod, s.Error))
			return func() error { return c.Queue.(target.Binder).Bind(pod) }
		},
		Draw:    Drawing{Weight: 10, Fill: func(d *Draft) { d.Step.Error = d.OneIn(2) }},
		Simpler: withoutError, Rewrites: asWake,
	})
}

func callAssume(c *Caller, s trace.Step) Call {
	pod := c.Cluster.Refreshed(c.Popper.End(s.Pod).Object)
	given := c.Given.Copy(pod)
	return func() error {
		switch fits, err := c.Queue.(target.Binder).Assume(given, s.Node, s.Exclusive); {
		case err != nil:
			return err
		case !fits:
			return ErrNoRoom
		}
		c.Cluster.Assume(pod, s.Node)
		return nil
	}
}
