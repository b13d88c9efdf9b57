package model

import "testing"

func TestEventsAndActivationsThatReachOnlySomePods(t *testing.T) {
	const gatedEntry = "add-group g; gate a; add a group=g; add b group=g; ungate a;"
	table{
		rejected + "event node except=a":             "unschedulable",
		rejected + "event node except=b":             "backoff",
		inFlight + "event node except=a; fail a fit": "unschedulable (backoff)",
		gatedEntry + "event quota except=b":          "active",
		gatedEntry + "event quota except=a":          "gated (active)",
		gatedEntry + "event quota except=a except=b": "gated",

		rejected + "event node only=b by=fit":      "unschedulable",
		rejected + "event node only=b by=affinity": "backoff",
		rejected + "event pod":                     "unschedulable",
		inFlight + "fail a affinity; event pod":    "backoff",
		rejected + "add b; activate b a":           "active",
		rejected + "activate a b":                  "unschedulable",
	}.places(t, Traits{})
}
