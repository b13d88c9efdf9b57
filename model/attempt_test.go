package model

import "testing"

func TestEndOfAnAttempt(t *testing.T) {
	table{
		inFlight + "done a":             "gone",
		inFlight + "fail a fit":         "unschedulable",
		inFlight + "fail a pending=fit": "unschedulable",
		inFlight + "fail a error":       "backoff",
		// A rejection parks a pod without asking the gates.
		inFlight + "gate a; fail a fit":   "unschedulable",
		inFlight + "gate a; fail a error": "gated",
	}.places(t, Traits{})
}

func TestAnAttemptOutlivesItsPod(t *testing.T) {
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

func TestAPodInFlightHears(t *testing.T) {
	table{
		inFlight + "event node; fail a fit":          "backoff",
		inFlight + "event node; fail a pending=fit":  "active",
		inFlight + "event quota; fail a fit":         "unschedulable",
		inFlight + "event node only=b; fail a fit":   "unschedulable",
		inFlight + "update a toleration; fail a fit": "backoff",
		inFlight + "update a label; fail a fit":      "unschedulable",
		inFlight + "activate a; fail a fit":          "backoff",
		inFlight + "activate a; fail a pending=fit":  "backoff",
		"add a; event node; pop; fail a fit":         "unschedulable",
		// Each attempt starts with nothing heard.
		inFlight + "event node; fail a fit; pop; fail a fit": "unschedulable",
		// The timeout of another pod may count as an event.
		"add b gates;" + inFlight + "advance 6m; fail a fit": "unschedulable (backoff)",
		"add b gates;" + inFlight + "advance 4m; fail a fit": "unschedulable",
		inFlight + "advance 6m; fail a fit":                  "unschedulable",
	}.places(t, Traits{})
}
