package ops

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps about a pod group.
func init() {
	register(Spec{
		Op: trace.AddGroup, Subject: OneGroup, Overlap: InOrder, Needs: capability.Groups,
		OptionsNeed: func(s *trace.Step) capability.Set {
			if s.Parent != "" {
				return groupPriorityNeeds(s) | capability.Composing
			}
			return groupPriorityNeeds(s)
		},
		Call: callAddGroup,
		Draw: Drawing{Weight: 10, Fill: func(d *Draft) {
			d.Step.Priority = d.priority()
			resetGroupPriority(d)
			if d.Can.Has(capability.Composing) && !d.OneIn(4) {
				d.Step.Parent = d.composite()
			}
		}},
		Simpler:   simplerGroup,
		Templates: map[int]string{7: "add-group g|h |priority=1 parent=p|parent=q|parent=g", 8: "add-group other/g"},
	}, Spec{
		Op: trace.UpdateGroup, Subject: OneGroup, Overlap: InOrder, Needs: capability.Groups | capability.GroupUpdates,
		Call:      callUpdateGroup,
		Draw:      Drawing{Weight: 2},
		Templates: map[int]string{9: "update-group g|h"},
	}, Spec{
		Op: trace.DeleteGroup, Subject: OneGroup, Overlap: InOrder, Needs: capability.Groups,
		Call: callDeleteGroup,
		Draw: Drawing{Weight: 1},
	}, Spec{
		Op: trace.EndGroup, Subject: OneGroup, Overlap: InOrder, Needs: capability.Groups,
		Call: callEndGroup,
		Draw: Drawing{Weight: 8, Aim: func(d *Draft) {
			d.Step.Group = cmp.Or(d.Model.OpenGroup(), d.Step.Group)
		}, Fill: func(d *Draft) {
			d.Step.Outcome = Pick(d.Dice, trace.Succeeded, trace.Rejected, trace.Errored)
		}},
		Templates: map[int]string{10: "end-group p|q|other/g success|rejected|error"},
	})
}

func callAddGroup(c *Caller, s trace.Step) Call {
	group := c.Cluster.groups.add(s, aboutComposite(s))
	return func() error { return c.addGroup(group) }
}

func callUpdateGroup(c *Caller, s trace.Step) Call {
	group := c.Cluster.groups.update(s.Group, aboutComposite(s))
	return func() error { return c.Queue.(target.GroupUpdater).UpdateGroup(group) }
}

func callDeleteGroup(c *Caller, s trace.Step) Call {
	group := c.Cluster.groups.delete(s.Group, aboutComposite(s))
	return func() error { return c.deleteGroup(group) }
}

func simplerGroup(s trace.Step, vary Vary) {
	withLowerPriority(s, vary)
	vary(s.Parent != "", func(s *trace.Step) { s.Parent = "" })
}

// groupPriorityNeeds returns the capability that a group or a member needs in order to have a priority other than 0.
func groupPriorityNeeds(s *trace.Step) capability.Set {
	if s.Priority != 0 {
		return capability.MixedGroups
	}
	return 0
}

// resetGroupPriority sets the priority of a drawn group or member to 0, unless the target supports other priorities in groups.
func resetGroupPriority(d *Draft) {
	if !d.Can.Has(capability.MixedGroups) {
		d.Step.Priority = 0
	}
}

// The steps about a composite group, which holds other groups. They make the same calls as the steps about a pod group.
func init() {
	needs := capability.Groups | capability.Composing
	register(Spec{
		Op: trace.AddComposite, Subject: OneComposite, Overlap: InOrder, Needs: needs, OptionsNeed: groupPriorityNeeds,
		Call:      callAddGroup,
		Draw:      Drawing{Weight: 12, Fill: fillComposite},
		Simpler:   simplerGroup,
		Templates: map[int]string{11: "add-composite p|q|g |priority=1 |parent=p|parent=q"},
	}, Spec{
		Op: trace.UpdateComposite, Subject: OneComposite, Overlap: InOrder, Needs: needs,
		Call:      callUpdateGroup,
		Draw:      Drawing{Weight: 2},
		Templates: map[int]string{12: "update-composite p|q|g"},
	}, Spec{
		Op: trace.DeleteComposite, Subject: OneComposite, Overlap: InOrder, Needs: needs,
		Call:      callDeleteGroup,
		Draw:      Drawing{Weight: 2},
		Templates: map[int]string{13: "delete-composite p|q|g"},
	})
}

func aboutComposite(s trace.Step) bool { return Of(s.Op).Subject == OneComposite }

// fillComposite usually makes the second composite group a child of the first, and sometimes the reverse, which can form a cycle.
func fillComposite(d *Draft) {
	d.Step.Priority = d.priority()
	resetGroupPriority(d)
	upper, lower := d.inNamespace(d.Composites[0]), d.inNamespace(d.Composites[1])
	switch {
	case d.Step.Group == lower && !d.OneIn(4):
		d.Step.Parent = upper
	case d.Step.Group == upper && d.OneIn(12):
		d.Step.Parent = lower
	}
}

func callEndGroup(c *Caller, s trace.Step) Call {
	var calls []Call
	for _, member := range c.Popper.endMembers() {
		switch inOneCall := c.target.Traits.GroupsEndInOneCall; {
		case inOneCall && s.Outcome == trace.Succeeded:
			calls = append(calls, c.succeed(member))
		case inOneCall:
			calls = append(calls, c.fail(member, trace.Step{Plugins: s.Outcome.Rejectors()}))
		case s.Outcome == trace.Succeeded:
			c.Cluster.assume(c.Cluster.refreshed(member.object), trace.GroupNode)
		}
	}
	end := c.Popper.EndGroup
	c.Popper.EndGroup = nil
	return func() error {
		for _, call := range calls {
			if err := call(); err != nil {
				return err
			}
		}
		return end(s.Outcome)
	}
}
