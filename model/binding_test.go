package model

import "testing"

func TestBinding(t *testing.T) {
	table{
		inFlight + "assume a n1":                       "assumed",
		inFlight + "assume a n1; update a label":       "assumed",
		inFlight + "assume a n1; bind a":               "bound",
		inFlight + "assume a n1; bind a error":         "backoff",
		inFlight + "assume a n1; gate a; bind a error": "gated",
		inFlight + "assume a n1; delete a":             "gone",
	}.places(t, Traits{})
}

func TestAPodCountsOnItsNodeOnce(t *testing.T) {
	table{
		"add a nominated=n1; pop; assume a n1":               "on n1, nominated to ",
		"add a nominated=n1; pop; assume a n2; bind a":       "on n2, nominated to ",
		"add a nominated=n1; pop; assume a n1; bind a error": "on , nominated to ",
	}.check(t, Traits{}, func(m *Model) string { return "on " + m.Pod("a").Node + ", nominated to " + nominated(m) })
}

func TestFits(t *testing.T) {
	const held = "add b; pop; assume b n1;"
	assume := parse(t, "assume a n1 exclusive").Steps[0]
	table{
		// Only a node that was vacated during the attempt may still look taken.
		"add b; pop; assume b n2;" + inFlight + "delete b": "yes",
		inFlight:                                    "yes",
		"add a nominated=n1; pop":                   "yes",
		held + inFlight:                             "no",
		held + "bind b;" + inFlight:                 "no",
		held + "delete b;" + inFlight:               "yes",
		held + inFlight + "delete b":                "either",
		held + inFlight + "bind b error":            "either",
		inFlight + "add b nominated=n1":             "no",
		inFlight + "add b nominated=n2":             "yes",
		"add a priority=1; pop; add b nominated=n1": "yes",
	}.check(t, Traits{}, func(m *Model) string {
		switch surely, possibly := m.Fits(assume); {
		case surely:
			return "yes"
		case possibly:
			return "either"
		default:
			return "no"
		}
	})
}
