package model

import "testing"

func TestARelistShowsOnlyTheLastVersion(t *testing.T) {
	table{
		rejected + "lag; update a toleration; relist":                            "backoff",
		"add a; pop; fail a hold; lag; update a hold; update a unhold; relist":   "unschedulable",
		"add a; pop; fail a hold; lag; update a hold; update a unhold; catch-up": "backoff",
		rejected + "lag; delete a; relist":                                       "gone",
		rejected + "lag; delete a; add a; relist":                                "active",
		inFlight + "assume a n1; lag; bind a; relist":                            "bound",
		inFlight + "assume a n1; bind a; lag; delete a; add a; relist":           "active",
		"lag; add a; delete a; relist":                                           "gone",
	}.places(t, Traits{})
}
