package model

import (
	"github.com/queueconform/queueconform/trace"
)

// meaning is all that the model knows of one kind of step.
type meaning struct {
	// applies reports whether a scheduler could take the step now.
	applies func(*Model, *trace.Step) bool
	// apply takes a step that applies.
	apply func(*Model, *trace.Step)
}

var meanings = [...]meaning{
	trace.Add:         {(*Model).canCreate, (*Model).edit},
	trace.Update:      {(*Model).canEdit, (*Model).edit},
	trace.Delete:      {(*Model).canDelete, (*Model).delete},
	trace.Withdraw:    {(*Model).canWithdraw, (*Model).withdraw},
	trace.Gate:        {(*Model).withinQuota, (*Model).gate},
	trace.Ungate:      {(*Model).overQuota, (*Model).ungate},
	trace.Pop:         {(*Model).canPop, (*Model).startPop},
	trace.Fail:        {(*Model).hasAttempt, (*Model).fail},
	trace.Done:        {(*Model).canBeDone, (*Model).done},
	trace.Event:       {(*Model).canRaise, (*Model).event},
	trace.Activate:    {(*Model).canActivate, (*Model).activate},
	trace.Advance:     {always, nothing}, // Its time passes in Model.Advance.
	trace.Nominate:    {(*Model).canNominate, (*Model).nominate},
	trace.Assume:      {(*Model).canAssume, (*Model).assume},
	trace.Bind:        {(*Model).canBind, (*Model).bind},
	trace.Restart:     {always, (*Model).restart},
	trace.Lag:         {(*Model).canLag, (*Model).lag},
	trace.CatchUp:     {(*Model).canCatchUp, (*Model).catchUp},
	trace.AddGroup:    {(*Model).lacksGroup, (*Model).addGroup},
	trace.DeleteGroup: {(*Model).hasGroup, (*Model).deleteGroup},
	trace.EndGroup:    {(*Model).canEndGroup, (*Model).endGroup},
	trace.Close:       {always, (*Model).close},
	trace.Expect:      {always, nothing},
	trace.Do:          {always, nothing}, // Only a neutral one is put to the model.
	trace.Relist:      {(*Model).canCatchUp, (*Model).relist},
	trace.Stall:       {(*Model).canStall, (*Model).stall},
	trace.Land:        {(*Model).canLand, (*Model).land},

	trace.UpdateGroup:     {(*Model).hasGroup, (*Model).updateGroup},
	trace.AddComposite:    {(*Model).lacksGroup, (*Model).addGroup},
	trace.UpdateComposite: {(*Model).hasGroup, (*Model).updateGroup},
	trace.DeleteComposite: {(*Model).hasGroup, (*Model).deleteGroup},
}

// meaningOf takes an Op that no trace can hold for a step that does nothing.
func meaningOf(op trace.Op) meaning {
	if int(op) >= len(meanings) {
		return meaning{always, nothing}
	}
	return meanings[op]
}

func always(*Model, *trace.Step) bool { return true }

func nothing(*Model, *trace.Step) {}

func (m *Model) close(*trace.Step) { m.closed = true }
