package ops

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps of a pod group.
func init() {
	describe(Spec{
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
			levelInGroup(d)
			if d.Can.Has(capability.Composing) && !d.OneIn(4) {
				d.Step.Parent = d.composite()
			}
		}},
		Simpler:   plainerGroup,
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
		Call: func(c *Caller, s trace.Step) Call {
			for _, member := range c.Popper.EndMembers() {
				if s.Outcome == trace.Succeeded {
					c.Cluster.Assume(c.Cluster.Refreshed(member), trace.GroupNode)
				}
			}
			end := c.Popper.EndGroup
			c.Popper.EndGroup = nil
			return func() error { return end(s.Outcome) }
		},
		Draw: Drawing{Weight: 8, Aim: func(d *Draft) {
			d.Step.Group = cmp.Or(d.Model.OpenGroup(), d.Step.Group)
		}, Fill: func(d *Draft) {
			d.Step.Outcome = Pick(d.Dice, trace.Succeeded, trace.Rejected, trace.Errored)
		}},
		Templates: map[int]string{10: "end-group p|q|other/g success|rejected|error"},
	})
}

func callAddGroup(c *Caller, s trace.Step) Call {
	group := c.Cluster.Groups.Add(s, aboutComposite(s))
	return func() error { return c.AddGroup(group) }
}

func callUpdateGroup(c *Caller, s trace.Step) Call {
	group := c.Cluster.Groups.Update(s.Group, aboutComposite(s))
	return func() error { return c.Queue.(target.GroupUpdater).UpdateGroup(group) }
}

func callDeleteGroup(c *Caller, s trace.Step) Call {
	group := c.Cluster.Groups.Delete(s.Group, aboutComposite(s))
	return func() error { return c.DeleteGroup(group) }
}

func plainerGroup(s trace.Step, vary Vary) {
	withLowerPriority(s, vary)
	vary(s.Parent != "", func(s *trace.Step) { s.Parent = "" })
}

// groupPriorityNeeds is for the step that adds a group or a member.
func groupPriorityNeeds(s *trace.Step) capability.Set {
	if s.Priority != 0 {
		return capability.MixedGroups
	}
	return 0
}

// levelInGroup takes the priority from a group or a member, unless the target lets those differ.
func levelInGroup(d *Draft) {
	if !d.Can.Has(capability.MixedGroups) {
		d.Step.Priority = 0
	}
}
