package model

import "testing"

func TestAnEntryIsWokenWhenAMemberWouldBe(t *testing.T) {
	const heldByB = "add-group g; add a group=g; gate b; add b group=g; ungate b;"
	table{
		heldByB + "event quota":   "active",
		heldByB + "event node":    "gated",
		heldByB + "activate a":    "active",
		heldByB + "advance 5m30s": "active",
		"add-group g; add a group=g; add b group=g gates; update b drop-gates": "active",
		// No plugin rejected pod a, so any event may wake the entry.
		heldByB + "event quota only=c":                                      "gated (active)",
		heldByB + "update b annotation":                                     "gated (active)",
		"add-group g; gate a; add a group=g; ungate a; update a annotation": "gated",
		// Activating a member that is not in the entry may activate the entry.
		groupInFlight + "end-group g success; gate a; fail a fit; ungate a; activate b": "active (gated)",
	}.places(t, Traits{})
}
