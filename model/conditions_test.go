package model

import (
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// Each condition arises at the last of its steps, and at none before.
func TestEveryConditionArises(t *testing.T) {
	const assumed, gated = inFlight + "assume a n1;", "gate a; add a;"
	examples := map[condition.Condition]string{
		condition.UpdatedInFlight:      inFlight + "update a label",
		condition.LateWrite:            "lag; add a; catch-up",
		condition.EndedAfterDelete:     inFlight + "delete a; done a",
		condition.RefusedBeforeActive:  gated,
		condition.RefusedBeforeBackoff: inFlight + "gate a; fail a error",
		condition.RefusedWhileParked:   rejected + "gate a; event node",
		condition.RefusedAgain:         gated + "event quota",
		condition.GateReopened:         gated + "ungate a; event quota",
		condition.ParkedByFailure:      rejected,
		condition.Erred:                inFlight + "fail a error",
		condition.WokenInFlight:        inFlight + "event node; fail a fit",
		condition.EventWoke:            backingOff,
		condition.EventSkipped:         rejected + "event quota",
		condition.EventFiltered:        gated + "event node",
		condition.HintFailed:           rejected + "event node hint=error",
		condition.UpdateWoke:           rejected + "update a toleration",
		condition.UpdateSkipped:        rejected + "update a label",
		condition.ActivatedParked:      rejected + "activate a",
		condition.ActivatedBackoff:     backingOff + "activate a",
		condition.ActivatedInFlight:    inFlight + "activate a",
		condition.DeletedRejected:      rejected + "delete a",
		condition.PoppedAmongOthers:    inFlight + "add b; add c; pop",
		condition.PoppedEarly:          backingOff + "pop",
		condition.PoppedUpdated:        inFlight + "add b; update b label; pop",
		condition.BackoffOwed:          backingOff,
		condition.BackoffHeld:          backingOff + "advance 500ms",
		condition.BackoffEnded:         backingOff + "advance 500ms; advance 2s",
		condition.BackoffDoubled:       backingOff + "pop; fail a fit",
		condition.BackoffCapped:        "set max-backoff=1s;" + backingOff + "pop; fail a fit",
		condition.PendingWake:          inFlight + "fail a pending=fit; event node",
		condition.TimeoutHeld:          rejected + "advance 1m",
		condition.TimeoutPassed:        rejected + "advance 1m; advance 5m",
		condition.PopBlocked:           inFlight + "pop wait",
		condition.PopWoken:             inFlight + "pop wait; add b",
		condition.Nominated:            "add a; nominate a n1",
		condition.NominationCleared:    "add a nominated=n1; nominate a none",
		condition.NominationKept:       "add a; nominate a n1; update a label",
		condition.DeletedNominee:       "add a nominated=n1; delete a",
		condition.NominatedTooLate:     "add a; delete a; nominate a n1",
		condition.MemberIncomplete:     "add a group=g",
		condition.MemberPending:        groupInFlight + "fail a fit",
		condition.MembersReadmitted:    "add a group=g; add-group g",
		condition.GroupDissolved:       twoMembers + "delete-group g",
		condition.MemberJoined:         twoMembers,
		condition.MemberLeft:           twoMembers + "delete a",
		condition.EntryWoken:           "add-group g; add a group=g hold; update a unhold",
		condition.GroupPopped:          groupInFlight,
		condition.GroupSucceeded:       groupInFlight + "fail a fit; end-group g success",
		condition.GroupFailed:          groupInFlight + "fail a fit; end-group g error",
		condition.Assumed:              assumed,
		condition.AssumedNominee:       "add a nominated=n1; pop; assume a n1",
		condition.Bound:                assumed + "bind a",
		condition.BindingFailed:        assumed + "bind a error",
		condition.Published:            publishing + assumed,
		condition.Unpublished:          publishing + assumed + "bind a error",
		condition.RestartedPublished:   "restart; add a nominated=n1; restart",
		condition.NodeHeld:             assumed + "add b; pop; assume b n1 exclusive",
		condition.NodeFree:             assumed + "add b; pop; assume b n2 exclusive",
		condition.PreCheckFailed:       rejected + "event node except=a",
		condition.ActivatedSeveral:     rejected + "add b; activate a b",
		condition.TreePopped:           "add-composite p; add-group g parent=p; add-group h parent=p; add a group=g; add b group=h; pop",
	}
	for c := range condition.All() {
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

func stepsThatReach(tr trace.Trace, c condition.Condition) (steps []int) {
	m := newModel(tr, Traits{})
	for i, step := range tr.Steps {
		m.Play(step)
		var counts condition.Counts
		m.Count(&counts)
		if counts[c] > 0 {
			steps = append(steps, i+1)
		}
	}
	return steps
}
