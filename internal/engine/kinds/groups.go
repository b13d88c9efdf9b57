package kinds

import (
	"cmp"

	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps of a pod group.
func init() {
	describe(Kind{
		Op: trace.AddGroup, Subject: OneGroup, Overlap: InOrder, Needs: profile.Groups,
		OptionsNeed: func(s *trace.Step) profile.Capability {
			if s.Parent != "" {
				return groupPriorityNeeds(s) | profile.Composing
			}
			return groupPriorityNeeds(s)
		},
		Call: callAddGroup,
		Draw: Drawing{Weight: 10, Concerns: anywhere, Form: nestingForm, Fill: func(d *Draft) {
			d.Step.Priority = d.priority()
			levelInGroup(d)
			if d.Can.Has(profile.Composing) && !d.OneIn(4) {
				d.Step.Parent = d.composite()
			}
		}},
		Plainer:   plainerGroup,
		Templates: map[int]string{7: "add-group g|h |priority=1 parent=p|parent=q|parent=g", 8: "add-group other/g"},
	}, Kind{
		Op: trace.UpdateGroup, Subject: OneGroup, Overlap: InOrder, Needs: profile.Groups | profile.GroupUpdates,
		Call:      callUpdateGroup,
		Draw:      Drawing{Weight: 2, Concerns: anywhere},
		Templates: map[int]string{9: "update-group g|h"},
	}, Kind{
		Op: trace.DeleteGroup, Subject: OneGroup, Overlap: InOrder, Needs: profile.Groups,
		Call: callDeleteGroup,
		Draw: Drawing{Weight: 1, Concerns: anywhere},
	}, Kind{
		Op: trace.EndGroup, Subject: OneGroup, Overlap: InOrder, Needs: profile.Groups,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			for _, member := range c.Popper.EndMembers() {
				if s.Outcome == trace.Succeeded {
					c.Cluster.Assume(c.Cluster.Refreshed(member), trace.GroupNode)
				}
			}
			end := c.Popper.EndGroup
			c.Popper.EndGroup = nil
			return func() error { return end(s.Outcome) }
		},
		Draw: Drawing{Weight: 8, Concerns: anywhere, Aim: func(d *Draft) {
			d.Step.Group = cmp.Or(d.Model.OpenGroup(), d.Step.Group)
		}, Fill: func(d *Draft) {
			d.Step.Outcome = Pick(d.Dice, trace.Succeeded, trace.Rejected, trace.Errored)
		}},
		Templates: map[int]string{10: "end-group p|q|other/g success|rejected|error"},
	})
}

func callAddGroup(c *caller.Caller, s trace.Step) caller.Call {
	group := c.Cluster.Groups.Add(s, aboutComposite(s))
	return func() error { return c.AddGroup(group) }
}

func callUpdateGroup(c *caller.Caller, s trace.Step) caller.Call {
	group := c.Cluster.Groups.Update(s.Group, aboutComposite(s))
	return func() error { return c.Queue.(target.GroupUpdater).UpdateGroup(group) }
}

func callDeleteGroup(c *caller.Caller, s trace.Step) caller.Call {
	group := c.Cluster.Groups.Delete(s.Group, aboutComposite(s))
	return func() error { return c.DeleteGroup(group) }
}

func plainerGroup(s trace.Step, vary Vary) {
	withLowerPriority(s, vary)
	vary(s.Parent != "", func(s *trace.Step) { s.Parent = "" })
}

// groupPriorityNeeds is for the step that adds a group or a member.
func groupPriorityNeeds(s *trace.Step) profile.Capability {
	if s.Priority != 0 {
		return profile.MixedGroups
	}
	return 0
}

// levelInGroup takes the priority from a group or a member, unless the target lets those differ.
func levelInGroup(d *Draft) {
	if !d.Can.Has(profile.MixedGroups) {
		d.Step.Priority = 0
	}
}
