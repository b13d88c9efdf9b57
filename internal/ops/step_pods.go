package ops

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that write a pod to the API server.
func init() {
	register(Spec{
		Op: trace.Add, Subject: OnePod, Overlap: InOrder,
		OptionsNeed: addNeeds,
		Call: func(c *Caller, s trace.Step) Call {
			_, written := c.Cluster.write(s)
			pod := c.Given.copy(written)
			return func() error { return c.Queue.Add(pod) }
		},
		Draw:    Drawing{Weight: 10, Sweeps: true, Fill: fillAdd},
		Simpler: simplerAdd, Rewrites: rewriteAdd,
		Templates: map[int]string{14: "add a|b|c|d |hold second-profile", 15: "add other/a|other/b |hold |group=other/g"},
	}, Spec{
		Op: trace.Update, Subject: OnePod, Overlap: BesideRequeue, Needs: capability.Updates,
		OptionsNeed: updateNeeds,
		Call: func(c *Caller, s trace.Step) Call {
			old, pod := c.Cluster.write(s)
			old, pod = c.Given.copy(old), c.Given.copy(pod)
			return func() error { return c.Queue.(target.Updater).Update(old, pod) }
		},
		Draw:    Drawing{Weight: 6, Fill: fillUpdate},
		Simpler: simplerUpdate, Rewrites: asWake,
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
			pod := c.Given.copy(c.Cluster.withdraw(s.Pod))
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
		// Without the Nominating capability, only the target itself writes status.nominatedNodeName.
		needs |= capability.Nominating
	}
	if s.SetsPriority {
		needs |= capability.Reprioritizing
	}
	return needs
}

// manyPriorities returns a word with 128 priorities as choices, enough to exceed a limit on the values of a metric's label.
func manyPriorities() string {
	var choices []string
	for priority := -4; priority < 124; priority++ {
		choices = append(choices, "priority="+strconv.Itoa(priority))
	}
	return strings.Join(choices, "|")
}

func callDelete(c *Caller, s trace.Step) Call {
	pod := c.Given.copy(c.Cluster.delete(s.Pod))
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
		resetGroupPriority(d)
	}
	// All members of a group must have the same scheduler name, so they keep the default.
	d.Step.SecondProfile = d.Can.Has(capability.Profiles) && d.Step.Group == "" && d.OneIn(2)
}

// fillUpdate prefers changes that open or close one of the pod's gates, because an update with no effect tests little.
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

func simplerAdd(s trace.Step, vary Vary) {
	withLowerPriority(s, vary)
	vary(s.SecondProfile, func(s *trace.Step) { s.SecondProfile = false })
	vary(s.Group != "", func(s *trace.Step) { s.Group = "" })
	vary(s.Changes.Has(trace.Hold), func(s *trace.Step) { s.Changes = s.Changes&^trace.Hold | trace.Gates })
	withFewerChanges(s, vary)
}

func simplerUpdate(s trace.Step, vary Vary) {
	const holding = trace.Hold | trace.Unhold
	vary(true, func(s *trace.Step) {
		s.Op, s.Changes, s.SetsPriority = trace.Add, s.Changes&(trace.Hold|trace.Nominated), false
	})
	vary(s.SetsPriority, func(s *trace.Step) { s.Changes, s.SetsPriority, s.Priority = cmp.Or(s.Changes, trace.Label), false, 0 })
	withLowerPriority(s, vary)
	vary(s.Changes.Has(holding), func(s *trace.Step) { s.Changes = s.Changes&^holding | trace.Label })
	withFewerChanges(s, vary)
}

// withFewerChanges offers the step without each of its changes in turn. It never removes the only change of an update.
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

// rewriteAdd offers to add the pod already gated, or already nominated, so that a separate step for that can be dropped.
func rewriteAdd(s, dropped trace.Step) []trace.Step {
	with := func(change trace.Changes, node string) trace.Step {
		version := s
		version.Changes, version.Node = s.Changes|change, node
		return version
	}
	versions := []trace.Step{with(trace.Gates, s.Node), with(trace.Hold, s.Node)}
	if dropped.Node != "" {
		versions = append(versions, with(trace.Nominated, dropped.Node))
	}
	return versions
}
