package model

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Each example must raise its condition at its last step, and at no earlier step.
func TestEveryConditionArises(t *testing.T) {
	const assumed, gated = inFlight + "assume a n1;", "gate a; add a;"
	examples := map[contract.Condition]string{
		contract.UpdatedInFlight:          inFlight + "update a label",
		contract.LateWrite:                "lag; add a; catch-up",
		contract.EndedAfterDelete:         inFlight + "delete a; done a",
		contract.RefusedBeforeActive:      gated,
		contract.RefusedBeforeBackoff:     inFlight + "gate a; fail a error",
		contract.RefusedWhileParked:       rejected + "gate a; event node",
		contract.RefusedAgain:             gated + "event quota",
		contract.GateReopened:             gated + "ungate a; event quota",
		contract.ParkedByFailure:          rejected,
		contract.Erred:                    inFlight + "fail a error",
		contract.WokenInFlight:            inFlight + "event node; fail a fit",
		contract.EventWoke:                backingOff,
		contract.EventSkipped:             rejected + "event quota",
		contract.EventFiltered:            gated + "event node",
		contract.HintFailed:               rejected + "event node hint=error",
		contract.UpdateWoke:               rejected + "update a toleration",
		contract.UpdateSkipped:            rejected + "update a label",
		contract.ActivatedParked:          rejected + "activate a",
		contract.ActivatedBackoff:         backingOff + "activate a",
		contract.ActivatedInFlight:        inFlight + "activate a",
		contract.DeletedRejected:          rejected + "delete a",
		contract.PoppedAmongOthers:        inFlight + "add b; add c; pop",
		contract.PoppedEarly:              backingOff + "pop",
		contract.PoppedUpdated:            inFlight + "add b; update b label; pop",
		contract.BackoffEntered:           backingOff,
		contract.BackoffHeld:              backingOff + "advance 500ms",
		contract.BackoffEnded:             backingOff + "advance 500ms; advance 2s",
		contract.BackoffDoubled:           backingOff + "pop; fail a fit",
		contract.BackoffCapped:            "set max-backoff=1s;" + backingOff + "pop; fail a fit",
		contract.PendingWake:              inFlight + "fail a pending=fit; event node",
		contract.TimeoutHeld:              rejected + "advance 1m",
		contract.TimeoutPassed:            rejected + "advance 1m; advance 5m",
		contract.PopBlocked:               inFlight + "pop wait",
		contract.PopWoken:                 inFlight + "pop wait; add b",
		contract.Nominated:                "add a; nominate a n1",
		contract.NominationCleared:        "add a nominated=n1; nominate a none",
		contract.NominationKept:           "add a; nominate a n1; update a label",
		contract.DeletedNominee:           "add a nominated=n1; delete a",
		contract.NominatedTooLate:         "add a; delete a; nominate a n1",
		contract.MemberIncomplete:         "add a group=g",
		contract.MemberPending:            groupInFlight + "fail a fit",
		contract.MembersReadmitted:        "add a group=g; add-group g",
		contract.GroupDissolved:           twoMembers + "delete-group g",
		contract.MemberJoined:             twoMembers,
		contract.MemberLeft:               twoMembers + "delete a",
		contract.EntryWoken:               "add-group g; add a group=g hold; update a unhold",
		contract.GroupPopped:              groupInFlight,
		contract.GroupSucceeded:           groupInFlight + "fail a fit; end-group g success",
		contract.GroupFailed:              groupInFlight + "fail a fit; end-group g error",
		contract.Assumed:                  assumed,
		contract.AssumedNominee:           "add a nominated=n1; pop; assume a n1",
		contract.Bound:                    assumed + "bind a",
		contract.BindingFailed:            assumed + "bind a error",
		contract.NominatedNodeNameSet:     expectationOn + assumed,
		contract.NominatedNodeNameCleared: expectationOn + assumed + "bind a error",
		contract.RestartedPublished:       "restart; add a nominated=n1; restart",
		contract.NodeHeld:                 assumed + "add b; pop; assume b n1 exclusive",
		contract.NodeFree:                 assumed + "add b; pop; assume b n2 exclusive",
		contract.PreCheckFailed:           rejected + "event node except=a",
		contract.ActivatedSeveral:         rejected + "add b; activate a b",
		contract.TreePopped:               "add-composite p; add-group g parent=p; add-group h parent=p; add a group=g; add b group=h; pop",
	}
	for c := range contract.Conditions() {
		text, ok := examples[c]
		if !ok {
			t.Errorf("%q has no example", c)
			continue
		}
		tr := parse(t, text)
		if got, want := stepsThatReach(tr, c), []int{len(tr.Steps)}; !slices.Equal(got, want) {
			t.Errorf("%s: %q arises at steps %v, want %v", text, c, got, want)
		}
	}
}

func stepsThatReach(tr trace.Trace, c contract.Condition) (steps []int) {
	m := newModel(tr, Traits{})
	for i, step := range tr.Steps {
		m.Play(step)
		var counts contract.ConditionCounts
		m.Count(&counts)
		if counts[c] > 0 {
			steps = append(steps, i+1)
		}
	}
	return steps
}
