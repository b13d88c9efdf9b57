package model

import (
	"testing"

	"github.com/queueconform/queueconform/trace"
)

func TestEveryOpHasAHandler(t *testing.T) {
	for _, op := range trace.Ops() {
		if int(op) >= len(opHandlers) || opHandlers[op].applies == nil || opHandlers[op].apply == nil {
			t.Errorf("%s has no complete entry in opHandlers", op)
		}
	}
}

func TestApplies(t *testing.T) {
	const assumed = inFlight + "assume a n1;"
	for _, c := range []struct{ step, yes, no string }{
		{"add a", "add a; delete a", "add a"},
		{"update a label", "add b", assumed + "bind a"},
		{"update a label", "add a", "add a; withdraw a"},
		{"delete a", "add a; withdraw a", "add b"},
		{"withdraw a", "add a", assumed + "bind a"},
		{"gate a", "gate b", "gate a"},
		{"ungate a", "gate a", "add a"},
		{"pop", "add a", "add a gates"},
		{"pop", backingOff, featureOff + backingOff},
		{"pop", twoMembers + "add c; pop; end-group g success", twoMembers + "add c; pop"},
		{"pop wait", "add a gates", "pop wait"},
		{"pop wait", "add a; lag", "lag"},
		{"fail a fit", inFlight + "delete a", "add a"},
		{"done a", inFlight, inFlight + "lag"},
		{"activate a", inFlight, assumed},
		{"activate a", "add a; lag", "add a; lag; delete a"},
		{"nominate a n1", "add a; delete a", "add b"},
		{"nominate a n1", assumed + "bind a", assumed},
		{"assume a n1", inFlight, inFlight + "delete a; add a"},
		{"assume a n1", inFlight + "lag; delete a", twoMembers + "pop"},
		{"bind a", assumed, inFlight},
		{"bind a", assumed + "lag", assumed + "lag; bind a"},
		{"lag", "add a", "pop wait"},
		{"catch-up", "lag", "lag; restart"},
		{"add-group g", "add-group h", "add-group g"},
		{"delete-group g", "add-group g", "add a group=g"},
		{"end-group g success", twoMembers + "pop", twoMembers},
		{"event node", "restart", "close"},
	} {
		step := parse(t, c.step).Steps[0]
		if !after(t, Traits{}, c.yes).Applies(step) {
			t.Errorf("%q does not apply after %q", c.step, c.yes)
		}
		if after(t, Traits{}, c.no).Applies(step) {
			t.Errorf("%q applies after %q", c.step, c.no)
		}
	}
}

func TestAStepThatDoesNotApplyDoesNothing(t *testing.T) {
	table{
		"add a; fail a fit":       "active",
		rejected + "add a":        "unschedulable",
		"add a; close; delete a":  "active",
		"add a gates; pop; add b": "gated",
	}.places(t, Traits{})
}
