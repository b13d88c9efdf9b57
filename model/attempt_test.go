package model

import "testing"

func TestEndOfAnAttempt(t *testing.T) {
	table{
		inFlight + "done a":             "gone",
		inFlight + "fail a fit":         "unschedulable",
		inFlight + "fail a pending=fit": "unschedulable",
		inFlight + "fail a error":       "backoff",
		// A rejection parks a pod without running the gates.
		inFlight + "gate a; fail a fit":   "unschedulable",
		inFlight + "gate a; fail a error": "gated",
	}.places(t, Traits{})
}

func TestAnAttemptStaysOpenAfterItsPodIsDeleted(t *testing.T) {
	table{
		inFlight + "delete a; fail a fit":                          "gone",
		inFlight + "delete a; add a; fail a fit":                   "active",
		inFlight + "delete a; add a; done a":                       "active",
		inFlight + "delete a; add a; pop; fail a fit":              "in-flight",
		inFlight + "delete a; add a; pop; done a; fail a affinity": "unschedulable",
	}.places(t, Traits{})
	table{
		inFlight + "delete a":             "a",
		inFlight + "delete a; add a; pop": "a a",
		inFlight + "delete a; done a":     "",
	}.popped(t, Traits{})
}
