package kinds

import (
	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// What holds a pod back or wakes it, with no write to the pod.
func init() {
	describe(Kind{
		Op: trace.Gate, Subject: OnePod, Overlap: Alone, Needs: profile.Gates,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			c.Plugins.CloseQuota(s.Pod, s.Error)
			return caller.Nothing
		},
		Draw:    Drawing{Weight: 2, Concerns: nowhere, Fill: func(d *Draft) { d.Step.Error = d.OneIn(6) }},
		Plainer: withoutError, Rewrites: asWake,
	}, Kind{
		Op: trace.Ungate, Subject: OnePod, Overlap: Alone, Needs: profile.Gates,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			c.Plugins.OpenQuota(s.Pod)
			return caller.Nothing
		},
		Draw:     Drawing{Weight: 4, Concerns: nowhere},
		Rewrites: asWake,
	}, Kind{
		Op: trace.Event, Subject: WholeQueue, Overlap: Freely, Needs: profile.Events,
		OptionsNeed: func(s *trace.Step) profile.Capability {
			if s.Pod != "" || s.Error {
				return profile.Hints
			}
			return 0
		},
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			event := caller.EventOf(s)
			return func() error { return c.Queue.(target.Notifier).Notify(event) }
		},
		Draw: Drawing{Weight: 5, Fill: fillEvent, Form: eventForm, Concerns: func(p trace.Place) bool {
			return p.Parked() || p == trace.InFlight
		}},
		Plainer: func(s trace.Step, vary Vary) {
			withoutError(s, vary)
			vary(s.Pod != "", func(s *trace.Step) { s.Pod = "" })
		},
		Rewrites: asWake,
	}, Kind{
		Op: trace.Activate, Subject: OnePod, Overlap: Freely, Needs: profile.Activation,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			pod := c.Given.Copy(c.Cluster.Latest(s.Pod))
			return func() error { return c.Queue.(target.Activator).Activate(pod) }
		},
		Draw: Drawing{Weight: 3, Concerns: func(p trace.Place) bool {
			return p.Parked() || p == trace.Backoff || p == trace.InFlight
		}},
		Rewrites: asWake,
	})
}

func fillEvent(d *Draft) {
	if d.Can.Has(profile.Gates) && d.OneIn(3) {
		d.Step.Trigger = trace.QuotaEvent
	}
	if d.Can.Has(profile.Hints) {
		d.Step.Error = d.OneIn(8)
		if d.OneIn(5) {
			d.Step.Pod = PodNames[d.IntN(d.Pods)]
		}
	}
}

func eventForm(d *Draft) uint32 {
	registered := d.Step.Trigger.Plugins()
	return Flags(d.Pod.Rejectors&registered != 0, d.Pod.Blame&registered != 0, d.Step.Pod != "" && d.Step.Pod != d.Pod.Name)
}
