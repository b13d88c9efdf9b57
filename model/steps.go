package model

import (
	"github.com/queueconform/queueconform/trace"
)

// opHandler holds the model's logic for one type of step.
type opHandler struct {
	// applies reports whether a scheduler could take the step now.
	applies func(*Model, *trace.Step) bool
	// apply takes a step that applies.
	apply func(*Model, *trace.Step)
}

var opHandlers = [...]opHandler{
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
	trace.Advance:     {always, nothing}, // Model.Advance moves the clock.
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
	trace.Do:          {always, nothing}, // This model is used only if all custom steps are neutral.
	trace.Relist:      {(*Model).canCatchUp, (*Model).relist},
	trace.Stall:       {(*Model).canStall, (*Model).stall},
	trace.Land:        {(*Model).canLand, (*Model).land},

	trace.UpdateGroup:     {(*Model).hasGroup, (*Model).updateGroup},
	trace.AddComposite:    {(*Model).lacksGroup, (*Model).addGroup},
	trace.UpdateComposite: {(*Model).hasGroup, (*Model).updateGroup},
	trace.DeleteComposite: {(*Model).hasGroup, (*Model).deleteGroup},
}

// handlerOf returns the handler for an op. An unknown op gets a handler that does nothing.
func handlerOf(op trace.Op) opHandler {
	if int(op) >= len(opHandlers) {
		return opHandler{always, nothing}
	}
	return opHandlers[op]
}

func always(*Model, *trace.Step) bool { return true }

func nothing(*Model, *trace.Step) {}

func (m *Model) close(*trace.Step) { m.closed = true }
