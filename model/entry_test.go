package model

import "testing"

func TestTheMembersOfAnEntryMoveTogether(t *testing.T) {
	table{
		twoMembers + "add c group=g gates":              "gated",
		twoMembers + "gate b":                           "active",
		twoMembers + "gate b; add c group=g":            "gated",
		twoMembers + "add c group=g; gate b; delete c":  "gated",
		twoMembers + "add-group h; add c group=h gates": "active",
		// A parked entry does not go through the gates when its members change.
		twoMembers + "add c group=g gates; delete c":                "gated",
		twoMembers + "add c group=g gates; delete c; advance 5m30s": "active",
		// A new member shares the entry's backoff.
		"add-group g; add b group=g; pop; fail b fit; end-group g rejected; add a group=g": "backoff",
		// Deleting a member that is not in the entry may run the gates for the entry.
		groupInFlight + "end-group g success; fail a fit; gate a; delete b": "active (gated)",
	}.places(t, Traits{})
	table{twoMembers + "add c; add d group=g; pop": "a b d"}.popped(t, Traits{})
}
