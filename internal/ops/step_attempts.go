package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that start a scheduling attempt (pop) and end it without a binding (fail, done).
func init() {
	register(Spec{
		Op: trace.Pop, Subject: WholeQueue, Overlap: InOrder,
		Call: func(c *Caller, _ trace.Step) Call { return c.Popper.start(c.Queue) },
		Draw: Drawing{Weight: 12, Sweeps: true, Aim: func(d *Draft) {
			d.Step.Wait = !d.Model.Poppable() && d.OneIn(12)
		}},
		Simpler: func(s trace.Step, vary Vary) { vary(s.Wait, func(s *trace.Step) { s.Wait = false }) },
	}, Spec{
		Op: trace.Fail, Subject: OnePod, Overlap: InOrder,
		Requeues: func(trace.Step) bool { return true },
		OptionsNeed: func(s *trace.Step) (needs capability.Set) {
			if s.Nominates {
				needs |= capability.Nominees | capability.FailNominating
			}
			if s.Pending != 0 {
				needs |= capability.PendingStatus
			}
			return needs
		},
		Call:    callFail,
		Draw:    Drawing{Weight: 16, Sweeps: true, Fill: fillFail},
		Simpler: simplerFail, Rewrites: rewriteFail,
		Templates: map[int]string{
			1:  "fail a|b|c|d |fit|affinity pending=gates|pending=hold|pending=quota",
			6:  "fail a|b|c|d fit|affinity|error nominate|nominate=none|nominate=n1|nominate=n2",
			17: "fail other/a|other/b fit|affinity|error",
		},
	}, Spec{
		Op: trace.Done, Subject: OnePod, Overlap: InOrder,
		Call:     callDone,
		Draw:     Drawing{Weight: 2},
		Rewrites: asWake,
	})
}

// callFail acts like the scheduler's failure handler: it hands back the pod's latest version or, if the pod was deleted, only ends
// the attempt. A whole scheduler makes that choice in its own handler, and with the trait FailsDeleted the queue does.
func callFail(c *Caller, s trace.Step) Call { return c.fail(c.Popper.end(s.Pod), s) }

func (c *Caller) fail(attempt openAttempt, s trace.Step) Call {
	switch _, hasHandler := c.Queue.(target.Scheduler); {
	case hasHandler || c.Cluster.exists(attempt.object):
	case !c.target.Traits.FailsDeleted:
		return done(attempt, noCall)
	case c.target.Traits.Keys == nil:
		c.Cluster.handedBack = append(c.Cluster.handedBack, attempt.object)
	}
	failure := FailureOf(s)
	failure.Pod = c.Given.copy(c.Cluster.refreshed(attempt.object))
	return func() error { return attempt.Fail(failure) }
}

// FailureOf returns the failure that a fail step passes to the queue. The caller must fill in the Pod field.
func FailureOf(s trace.Step) target.Failure {
	failure := target.Failure{Plugins: s.Plugins.Names(), Pending: s.Pending.Names()}
	if s.Nominates {
		failure.Nomination = &target.Nomination{Published: !s.Changes.Has(trace.Nominated), Node: s.Node}
	}
	return failure
}

// callDone ends the attempt and then deletes the pod from the queue, as the scheduler's informer does once a pod is bound.
func callDone(c *Caller, s trace.Step) Call { return c.succeed(c.Popper.end(s.Pod)) }

func (c *Caller) succeed(attempt openAttempt) Call {
	if !c.Cluster.exists(attempt.object) {
		return done(attempt, noCall)
	}
	return done(attempt, callDelete(c, trace.Step{Op: trace.Delete, Pod: c.Cluster.nameOf(attempt.object)}))
}

func done(attempt openAttempt, then Call) Call {
	return func() error {
		if attempt.Done != nil {
			attempt.Done()
		}
		return then()
	}
}

func fillFail(d *Draft) {
	fit, affinity := trace.FitPlugin.Set(), trace.AffinityPlugin.Set()
	d.Step.Plugins = Pick(d.Dice, fit, fit, affinity, affinity, fit|affinity, 0, 0)
	if d.Can.Has(capability.Gates) && d.OneIn(12) {
		// A real plugin can implement both PreEnqueue and Filter.
		d.Step.Plugins |= Pick(d.Dice, trace.QuotaPlugin, trace.HoldPlugin).Set()
	}
	if d.Can.Has(capability.PendingStatus) && d.OneIn(5) {
		d.Step.Pending = d.Step.Plugins & Pick(d.Dice, fit, affinity, trace.FakePlugins)
	}
	if d.Can.Has(capability.Nominees|capability.FailNominating) && d.OneIn(2) {
		d.Step.Nominates = true
		if d.OneIn(2) {
			d.Step.Changes, d.Step.Node = trace.Nominated, d.nodeOrNone()
		}
	}
}

func simplerFail(s trace.Step, vary Vary) {
	vary(s.Nominates, func(s *trace.Step) { s.Nominates, s.Changes, s.Node = false, 0, "" })
	vary(s.Changes != 0, func(s *trace.Step) { s.Changes, s.Node = 0, "" })
	vary(s.Pending != 0, func(s *trace.Step) { s.Pending = 0 })
	vary(true, func(s *trace.Step) { s.Plugins, s.Pending = trace.FitPlugin.Set(), 0 })
	for plugin := range s.Plugins.All() {
		vary(true, func(s *trace.Step) { s.Plugins, s.Pending = s.Plugins&^plugin.Set(), s.Pending&^plugin.Set() })
	}
}

func rewriteFail(s, _ trace.Step) []trace.Step {
	return []trace.Step{
		{Op: trace.Fail, Pod: s.Pod},
		{Op: trace.Fail, Pod: s.Pod, Plugins: trace.FitPlugin.Set()},
		{Op: trace.Fail, Pod: s.Pod, Plugins: trace.AffinityPlugin.Set()},
	}
}
