package model

import "testing"

func TestOrderOfPops(t *testing.T) {
	const bothInFlight = "add a; add b; pop; pop;"
	table{
		"add b; add a; pop; pop":                                                  "b a",
		"add a; add b priority=1; pop; pop":                                       "b a",
		"add a; add b; update a label; pop":                                       "a",
		bothInFlight + "fail b fit; fail a fit; activate a; activate b; pop; pop": "b a",
		// Active comes before backoff, whatever the priority.
		"add a priority=9; pop; fail a fit; event node; add b; pop; pop": "b a",
		// Pods in backoff are ordered by the whole second in which their backoff ends, and then as in active.
		"add a; pop; add b priority=1; pop; fail a fit; fail b fit; event node; pop":                                     "b",
		"set initial-backoff=5s; add a; pop; add b priority=1; pop; fail a fit; advance 1s; fail b fit; event node; pop": "a",
		// A group is ordered by its own priority, not by its members' priorities.
		"add c; add-group g priority=1; add a group=g; pop": "a",
		"add c; add-group g; add a group=g priority=1; pop": "c",
	}.popped(t, Traits{})
}

func TestWhatIsNotPoppedFromBackoff(t *testing.T) {
	table{
		backingOff + "pop":              "a",
		featureOff + backingOff + "pop": "",
		inFlight + "fail a error; pop":  "",
		twoMembers + "pop; fail a fit; fail b fit; end-group g rejected; pop": "",
	}.popped(t, Traits{})
}
