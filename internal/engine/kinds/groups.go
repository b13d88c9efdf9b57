package kinds

import (
	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps of a pod group.
func init() {
	describe(Kind{
		Op: trace.AddGroup, Subject: OneGroup, Overlap: InOrder, Needs: profile.Groups, OptionsNeed: groupPriorityNeeds,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			c.Cluster.Groups[s.Group] = s.Priority
			return func() error { return c.Queue.(target.Grouper).AddGroup(s.Group, s.Priority) }
		},
		Draw: Drawing{Weight: 10, Concerns: anywhere, Fill: func(d *Draft) {
			d.Step.Priority = d.priority()
			levelInGroup(d)
		}},
		Plainer: withLowerPriority,
	}, Kind{
		Op: trace.DeleteGroup, Subject: OneGroup, Overlap: InOrder, Needs: profile.Groups,
		Call: func(c *caller.Caller, s trace.Step) caller.Call {
			delete(c.Cluster.Groups, s.Group)
			return func() error { return c.Queue.(target.Grouper).DeleteGroup(s.Group) }
		},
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
			return func() error { return end(s.Outcome) }
		},
		Draw: Drawing{Weight: 8, Concerns: anywhere, Fill: func(d *Draft) {
			d.Step.Outcome = Pick(d.Dice, trace.Succeeded, trace.Rejected, trace.Errored)
		}},
	})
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
