package model

import "testing"

func TestLag(t *testing.T) {
	table{
		"lag; add a":                                      "gone",
		"lag; add a; catch-up":                            "active",
		"add a; lag; delete a":                            "active",
		"add a; lag; delete a; catch-up":                  "gone",
		"add a gates; lag; update a drop-gates":           "gated",
		"add a gates; lag; update a drop-gates; catch-up": "active",
		inFlight + "lag; delete a; fail a fit":            "unschedulable",
		rejected + "lag; delete a; add a; catch-up":       "active",
		inFlight + "lag; assume a n1; bind a":             "assumed",
		inFlight + "lag; assume a n1; bind a; catch-up":   "bound",
		inFlight + "assume a n1; lag; delete a; bind a":   "backoff",
	}.places(t, Traits{})
}

func TestRestart(t *testing.T) {
	table{
		rejected + "restart":                      "active",
		backingOff + "restart":                    "active",
		inFlight + "restart":                      "active",
		inFlight + "assume a n1; restart":         "active",
		inFlight + "assume a n1; bind a; restart": "bound",
		"add a; update a hold; restart":           "gated",
		"lag; add a; restart":                     "active",
		"add a; withdraw a; restart":              "gone",
		twoMembers + "pop; fail a fit; restart":   "active",
	}.places(t, Traits{})
	table{
		inFlight + "restart":       "",
		"pop wait; restart; add a": "",
	}.popped(t, Traits{})
}
