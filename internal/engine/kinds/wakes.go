package kinds

import (
	"slices"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/cast"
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
		OptionsNeed: eventNeeds,
		Call:        callEvent,
		Draw: Drawing{Weight: 5, Fill: fillEvent, Form: eventForm, Concerns: func(p trace.Place) bool {
			return p.Parked() || p == trace.InFlight
		}},
		Plainer: func(s trace.Step, vary Vary) {
			withoutError(s, vary)
			withoutOthers(s, vary)
			vary(s.Pod != "", func(s *trace.Step) { s.Pod, s.Plugins = "", 0 })
			vary(s.Plugins != 0, func(s *trace.Step) { s.Plugins = 0 })
		},
		Rewrites: asWake,
		Templates: map[int]string{
			18: "event pod |only=a|only=b",
			19: "event node only=a|only=b|only=c|only=d by=fit|by=affinity",
			20: "event node|quota except=a|except=b|except=c|except=d",
		},
	}, Kind{
		Op: trace.Activate, Subject: OnePod, Overlap: Freely, Needs: profile.Activation,
		OptionsNeed: func(s *trace.Step) profile.Capability {
			if len(s.Others) > 0 {
				return profile.MassActivation
			}
			return 0
		},
		Call: callActivate,
		Draw: Drawing{Weight: 3, Aim: aimActivate, Concerns: func(p trace.Place) bool {
			return p.Parked() || p == trace.Backoff || p == trace.InFlight
		}, Form: func(d *Draft) uint32 { return Flags(len(d.Step.Others) > 0) }},
		Plainer: withoutOthers, Rewrites: asWake,
		Templates: map[int]string{21: "activate a|b c|d"},
	})
}

func eventNeeds(s *trace.Step) (needs profile.Capability) {
	if s.Pod != "" || s.Error {
		needs |= profile.Hints
	}
	if s.Trigger == trace.PodEvent {
		needs |= profile.PodEvents
	}
	if len(s.Others) > 0 {
		needs |= profile.PreChecking
	}
	return needs
}

func callEvent(c *caller.Caller, s trace.Step) caller.Call {
	event := caller.EventOf(s)
	if len(s.Others) == 0 {
		return func() error { return c.Queue.(target.Notifier).Notify(event) }
	}
	check := func(pod *v1.Pod) bool { return !slices.Contains(s.Others, c.Cluster.NameOf(pod)) }
	return func() error { return c.Queue.(target.PreChecker).NotifyIf(event, check) }
}

func callActivate(c *caller.Caller, s trace.Step) caller.Call {
	var pods []*v1.Pod
	for _, name := range append([]string{s.Pod}, s.Others...) {
		pods = append(pods, c.Given.Copy(c.Cluster.Latest(name)))
	}
	if len(pods) == 1 {
		return func() error { return c.Queue.(target.Activator).Activate(pods[0]) }
	}
	return func() error { return c.Queue.(target.MassActivator).ActivateAll(pods) }
}

func aimActivate(d *Draft) {
	for d.Can.Has(profile.MassActivation) && d.OneIn(2) {
		other := d.anyPod()
		if other == d.Step.Pod || slices.Contains(d.Step.Others, other) {
			return
		}
		d.Step.Others = append(d.Step.Others, other)
	}
}

func fillEvent(d *Draft) {
	switch {
	case d.Can.Has(profile.Gates) && d.OneIn(3):
		d.Step.Trigger = trace.QuotaEvent
	case d.Can.Has(profile.PodEvents) && !d.Model.Lagging() && d.OneIn(5):
		d.Step.Trigger = trace.PodEvent
	}
	if d.Can.Has(profile.Hints) {
		d.Step.Error = d.OneIn(8)
		if d.OneIn(4) {
			d.Step.Pod = d.anyPod()
		}
		if d.Step.Pod != "" && d.Step.Trigger == trace.NodeEvent && d.OneIn(2) {
			d.Step.Plugins = Pick(d.Dice, trace.FitPlugin, trace.AffinityPlugin).Set()
		}
	}
	if d.Can.Has(profile.PreChecking) && d.OneIn(5) {
		d.Step.Others = []string{d.anyPod()}
	}
}

func eventForm(d *Draft) uint32 {
	registered := d.Step.Trigger.Plugins()
	skipping := cast.Skipping(d.Step.Pod, d.Step.Plugins, d.Pod.Name)
	wakes := d.Pod.Rejectors&registered&^skipping != 0
	return Flags(
		d.Pod.Rejectors&registered != 0, d.Pod.Blame&registered != 0, skipping != 0, wakes, wakes && d.Step.Error,
		slices.Contains(d.Step.Others, d.Pod.Name),
	)
}

func withoutOthers(s trace.Step, vary Vary) {
	for i := range s.Others {
		vary(true, func(s *trace.Step) { s.Others = slices.Delete(slices.Clone(s.Others), i, i+1) })
	}
}
