package ops

import (
	"slices"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that hold a pod back or wake it, without writing the pod.
func init() {
	register(Spec{
		Op: trace.Gate, Subject: OnePod, Overlap: Alone, Needs: capability.Gates,
		Call: func(c *Caller, s trace.Step) Call {
			c.Plugins.closeQuota(s.Pod, s.Error)
			return noCall
		},
		Draw:    Drawing{Weight: 2, Fill: func(d *Draft) { d.Step.Error = d.OneIn(6) }},
		Simpler: withoutError, Rewrites: asWake,
	}, Spec{
		Op: trace.Ungate, Subject: OnePod, Overlap: Alone, Needs: capability.Gates,
		Call: func(c *Caller, s trace.Step) Call {
			c.Plugins.openQuota(s.Pod)
			return noCall
		},
		Draw:     Drawing{Weight: 4},
		Rewrites: asWake,
	}, Spec{
		Op: trace.Event, Subject: WholeQueue, Overlap: Freely, Needs: capability.Events,
		OptionsNeed: eventNeeds,
		Call:        callEvent,
		Draw:        Drawing{Weight: 5, Fill: fillEvent},
		Simpler: func(s trace.Step, vary Vary) {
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
	}, Spec{
		Op: trace.Activate, Subject: OnePod, Overlap: Freely, Needs: capability.Activation,
		OptionsNeed: func(s *trace.Step) capability.Set {
			if len(s.Others) > 0 {
				return capability.MassActivation
			}
			return 0
		},
		Call:    callActivate,
		Draw:    Drawing{Weight: 3, Aim: aimActivate},
		Simpler: withoutOthers, Rewrites: asWake,
		Templates: map[int]string{21: "activate a|b c|d"},
	})
}

func eventNeeds(s *trace.Step) (needs capability.Set) {
	if s.Pod != "" || s.Error {
		needs |= capability.Hints
	}
	if s.Trigger == trace.PodEvent {
		needs |= capability.PodEvents
	}
	if len(s.Others) > 0 {
		needs |= capability.PreChecking
	}
	return needs
}

func callEvent(c *Caller, s trace.Step) Call {
	event := eventOf(s)
	if len(s.Others) == 0 {
		return func() error { return c.Queue.(target.Notifier).Notify(event) }
	}
	check := func(pod *v1.Pod) bool { return !slices.Contains(s.Others, c.Cluster.nameOf(pod)) }
	return func() error { return c.Queue.(target.PreChecker).NotifyIf(event, check) }
}

func callActivate(c *Caller, s trace.Step) Call {
	var pods []*v1.Pod
	for _, name := range append([]string{s.Pod}, s.Others...) {
		pods = append(pods, c.Given.copy(c.Cluster.Latest(name)))
	}
	if len(pods) == 1 {
		return func() error { return c.Queue.(target.Activator).Activate(pods[0]) }
	}
	return func() error { return c.Queue.(target.MassActivator).ActivateAll(pods) }
}

func aimActivate(d *Draft) {
	for d.Can.Has(capability.MassActivation) && d.OneIn(2) {
		other := d.anyPod()
		if other == d.Step.Pod || slices.Contains(d.Step.Others, other) {
			return
		}
		d.Step.Others = append(d.Step.Others, other)
	}
}

func fillEvent(d *Draft) {
	switch {
	case d.Can.Has(capability.Gates) && d.OneIn(3):
		d.Step.Trigger = trace.QuotaEvent
	case d.Can.Has(capability.PodEvents) && !d.Model.Lagging() && d.OneIn(5):
		d.Step.Trigger = trace.PodEvent
	}
	if d.Can.Has(capability.Hints) {
		d.Step.Error = d.OneIn(8)
		if d.OneIn(4) {
			d.Step.Pod = d.anyPod()
		}
		if d.Step.Pod != "" && d.Step.Trigger == trace.NodeEvent && d.OneIn(2) {
			d.Step.Plugins = Pick(d.Dice, trace.FitPlugin, trace.AffinityPlugin).Set()
		}
	}
	if d.Can.Has(capability.PreChecking) && d.OneIn(5) {
		d.Step.Others = []string{d.anyPod()}
	}
}

func withoutOthers(s trace.Step, vary Vary) {
	for i := range s.Others {
		vary(true, func(s *trace.Step) { s.Others = slices.Delete(slices.Clone(s.Others), i, i+1) })
	}
}
