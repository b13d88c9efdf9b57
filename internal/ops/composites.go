package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// The steps of a group that holds other groups. They are called as those of any group are.
func init() {
	needs := capability.Groups | capability.Composing
	describe(Spec{
		Op: trace.AddComposite, Subject: OneComposite, Overlap: InOrder, Needs: needs, OptionsNeed: groupPriorityNeeds,
		Call:      callAddGroup,
		Draw:      Drawing{Weight: 12, Fill: fillComposite},
		Simpler:   plainerGroup,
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

// fillComposite mostly hangs the second name under the first, and now and then makes a cycle.
func fillComposite(d *Draft) {
	d.Step.Priority = d.priority()
	levelInGroup(d)
	upper, lower := d.beside(d.Composites[0]), d.beside(d.Composites[1])
	switch {
	case d.Step.Group == lower && !d.OneIn(4):
		d.Step.Parent = upper
	case d.Step.Group == upper && d.OneIn(12):
		d.Step.Parent = lower
	}
}
