package ops

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The writes to a pod.
func init() {
	describe(Spec{
		Op: trace.Add, Subject: OnePod, Overlap: InOrder,
		OptionsNeed: addNeeds,
		Call: func(c *Caller, s trace.Step) Call {
			_, written := c.Cluster.Write(s)
			pod := c.Given.Copy(written)
			return func() error { return c.Queue.Add(pod) }
		},
		Draw:    Drawing{Weight: 10, Sweeps: true, Fill: fillAdd},
		Simpler: plainerAdd, Rewrites: rewriteAdd,
		Templates: map[int]string{14: "add a|b|c|d |hold second-profile", 15: "add other/a|other/b |hold |group=other/g"},
	}, Spec{
		Op: trace.Update, Subject: OnePod, Overlap: BesideRequeue, Needs: capability.Updates,
		OptionsNeed: updateNeeds,
		Call: func(c *Caller, s trace.Step) Call {
			old, pod := c.Cluster.Write(s)
			old, pod = c.Given.Copy(old), c.Given.Copy(pod)
			return func() error { return c.Queue.(target.Updater).Update(old, pod) }
		},
		Draw:    Drawing{Weight: 6, Fill: fillUpdate},
		Simpler: plainerUpdate, Rewrites: asWake,
		Templates: map[int]string{2: "update a|b|c|d |label " + manyPriorities()},
	}, Spec{
		Op: trace.Delete, Subject: OnePod, Overlap: BesideRequeue,
		Call:      callDelete,
		Draw:      Drawing{Weight: 2},
		Rewrites:  asWake,
		Templates: map[int]string{16: "delete other/a|other/b"},
	}, Spec{
		Op: trace.Withdraw, Subject: OnePod, Overlap: BesideRequeue, Needs: capability.Withdrawal,
		Call: func(c *Caller, s trace.Step) Call {
			pod := c.Given.Copy(c.Cluster.Withdraw(s.Pod))
			return func() error { return c.Queue.(target.Withdrawer).Withdraw(pod) }
		},
		Draw:     Drawing{Weight: 1},
		Rewrites: asWake,
	})
}

func changesNeed(changes trace.Changes) (needs capability.Set) {
	if changes.Has(trace.Gates | trace.DropGates | trace.Hold | trace.Unhold) {
		needs |= capability.Gates
	}
	if changes.Has(trace.Nominated) {
		needs |= capability.Nominees
	}
	return needs
}

func addNeeds(s *trace.Step) capability.Set {
	needs := changesNeed(s.Changes)
	if s.Group != "" {
		needs |= capability.Groups | groupPriorityNeeds(s)
	}
	if s.SecondProfile {
		needs |= capability.Profiles
	}
	return needs
}

func updateNeeds(s *trace.Step) capability.Set {
	needs := changesNeed(s.Changes)
	if s.Changes.Has(trace.Nominated) {
		// A target that takes no nominations from outside is that field's only writer.
		needs |= capability.Nominating
	}
	if s.SetsPriority {
		needs |= capability.Reprioritizing
	}
	return needs
}

// manyPriorities offers enough to pass a cap on the values of a gauge's label.
func manyPriorities() string {
	var choices []string
	for priority := -4; priority < 124; priority++ {
		choices = append(choices, "priority="+strconv.Itoa(priority))
	}
	return strings.Join(choices, "|")
}

func callDelete(c *Caller, s trace.Step) Call {
	pod := c.Given.Copy(c.Cluster.Delete(s.Pod))
	return func() error { return c.Queue.Delete(pod) }
}

func fillAdd(d *Draft) {
	d.Step.Priority = d.priority()
	if d.Can.Has(capability.Gates) && d.OneIn(6) {
		d.Step.Changes = Pick(d.Dice, trace.Gates, trace.Hold, trace.Gates|trace.Hold)
	}
	if d.Can.Has(capability.Nominees) && d.OneIn(3) {
		d.Step.Changes |= trace.Nominated
		d.Step.Node = d.node()
	}
	if d.Can.Has(capability.Groups) && d.IntN(3) > 0 {
		d.Step.Group = d.group()
		levelInGroup(d)
	}
	// The members of a group share a scheduler.
	d.Step.SecondProfile = d.Can.Has(capability.Profiles) && d.Step.Group == "" && d.OneIn(2)
}

// fillUpdate flips the gates that it can, since a change that changes nothing wakes nobody.
func fillUpdate(d *Draft) {
	hold := trace.Hold
	if d.Pod.Closed.Has(trace.HoldPlugin) {
		hold = trace.Unhold
	}
	gates := trace.Label
	if d.Pod.Closed.Has(trace.GatesPlugin) {
		gates = trace.DropGates
	}
	for range Pick(d.Dice, 1, 1, 2, 3) {
		d.Step.Changes |= Pick(d.Dice, trace.Label, trace.Toleration, trace.Toleration, trace.Annotation, hold, hold, gates, gates)
	}
	if d.Can.Has(capability.Nominees) && d.OneIn(4) {
		d.Step.Changes |= trace.Nominated
		d.Step.Node = d.nodeOrNone()
	}
	if d.Can.Has(capability.Reprioritizing) && d.OneIn(2) {
		d.Step.SetsPriority, d.Step.Priority = true, d.priority()
	}
}

func plainerAdd(s trace.Step, vary Vary) {
	withLowerPriority(s, vary)
	vary(s.SecondProfile, func(s *trace.Step) { s.SecondProfile = false })
	vary(s.Group != "", func(s *trace.Step) { s.Group = "" })
	vary(s.Changes.Has(trace.Hold), func(s *trace.Step) { s.Changes = s.Changes&^trace.Hold | trace.Gates })
	withFewerChanges(s, vary)
}

func plainerUpdate(s trace.Step, vary Vary) {
	const holding = trace.Hold | trace.Unhold
	vary(true, func(s *trace.Step) {
		s.Op, s.Changes, s.SetsPriority = trace.Add, s.Changes&(trace.Hold|trace.Nominated), false
	})
	vary(s.SetsPriority, func(s *trace.Step) { s.Changes, s.SetsPriority, s.Priority = cmp.Or(s.Changes, trace.Label), false, 0 })
	withLowerPriority(s, vary)
	vary(s.Changes.Has(holding), func(s *trace.Step) { s.Changes = s.Changes&^holding | trace.Label })
	withFewerChanges(s, vary)
}

// withFewerChanges leaves an update its last change.
func withFewerChanges(s trace.Step, vary Vary) {
	for change := trace.Label; change != 0; change <<= 1 {
		vary(s.Changes.Has(change) && (s.Op == trace.Add || s.SetsPriority || s.Changes != change), func(s *trace.Step) {
			s.Changes &^= change
			if change == trace.Nominated {
				s.Node = ""
			}
		})
	}
}

// rewriteAdd lets a pod arrive as a dropped step would have left it.
func rewriteAdd(s, dropped trace.Step) []trace.Step {
	with := func(change trace.Changes, node string) trace.Step {
		variant := s
		variant.Changes, variant.Node = s.Changes|change, node
		return variant
	}
	variants := []trace.Step{with(trace.Gates, s.Node), with(trace.Hold, s.Node)}
	if dropped.Node != "" {
		variants = append(variants, with(trace.Nominated, dropped.Node))
	}
	return variants
}
