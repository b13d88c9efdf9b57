package kinds

import (
	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that give a pod a node.
func init() {
	describe(Kind{
		Op: trace.Nominate, Subject: OnePod, Overlap: InOrder, Needs: profile.Nominating | profile.Nominees,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			pod, node := c.Given.Copy(c.Cluster.Latest(s.Pod)), s.Node
			return func() error { return c.Queue.(target.Nominator).Nominate(pod, node) }
		},
		Draw:     Drawing{Weight: 3, Concerns: nowhere, Fill: func(d *Draft) { d.Step.Node = d.nodeOrNone() }},
		Rewrites: asWake,
	}, Kind{
		Op: trace.Assume, Subject: OnePod, Overlap: Alone, Needs: profile.Binding,
		Call: callAssume,
		Draw: Drawing{Weight: 12, Sweeps: true, Concerns: anywhere, Fill: func(d *Draft) {
			d.Step.Node, d.Step.Exclusive = d.node(), d.OneIn(2)
		}, Form: func(d *Draft) uint32 {
			return Flags(d.Step.Exclusive, d.Pod.Nominated != "" && d.Pod.Nominated != d.Step.Node)
		}},
		Plainer:  func(s trace.Step, vary Vary) { vary(s.Exclusive, func(s *trace.Step) { s.Exclusive = false }) },
		Rewrites: asWake,
	}, Kind{
		Op: trace.Bind, Subject: OnePod, Overlap: InOrder, Needs: profile.Binding,
		Requeues: func(s trace.Step) bool { return s.Error },
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			pod := c.Given.Copy(c.Cluster.Bind(s.Pod, s.Error))
			return func() error { return c.Queue.(target.Binder).Bind(pod) }
		},
		Draw:    Drawing{Weight: 10, Concerns: anywhere, Fill: func(d *Draft) { d.Step.Error = d.OneIn(2) }},
		Plainer: withoutError, Rewrites: asWake,
	})
}

func callAssume(c *caller.Caller, s trace.Step) caller.Call {
	pod := c.Cluster.Refreshed(c.Popper.End(s.Pod).Object)
	given := c.Given.Copy(pod)
	return func() error {
		switch fits, err := c.Queue.(target.Binder).Assume(given, s.Node, s.Exclusive); {
		case err != nil:
			return err
		case !fits:
			return caller.ErrNoRoom
		}
		c.Cluster.Assume(pod, s.Node)
		return nil
	}
}
