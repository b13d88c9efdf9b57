package model

import "testing"

func TestEvents(t *testing.T) {
	table{
		rejected + "event node":                              "backoff",
		rejected + "event node only=a":                       "backoff",
		rejected + "event node only=b":                       "unschedulable",
		rejected + "event node hint=error":                   "backoff",
		rejected + "event quota":                             "unschedulable",
		rejected + "event quota hint=error":                  "unschedulable",
		inFlight + "fail a fit quota; event quota":           "backoff",
		inFlight + "fail a pending=fit; event node":          "active",
		inFlight + "fail a fit pending=quota; event node":    "backoff",
		inFlight + "fail a affinity pending=fit; event node": "active",
		backingOff + "event node":                            "backoff",
	}.places(t, Traits{})
}

func TestAWokenPodGoesToBackoffUnlessItsBackoffHasEnded(t *testing.T) {
	table{
		rejected + "advance 999ms; event node":  "backoff",
		rejected + "advance 1500ms; event node": "active (backoff)",
		rejected + "advance 2s; event node":     "active",
	}.places(t, Traits{})
}

func TestAGatedPodSeesOnlyTheEventsOfItsGate(t *testing.T) {
	const gatedAfterRejection = rejected + "gate a; event node; ungate a;"
	table{
		gatedAfterRejection + "event node":  "gated",
		gatedAfterRejection + "event quota": "backoff",
		// An update of the gated pod itself reaches the hints of all its rejectors.
		gatedAfterRejection + "update a toleration": "backoff",
	}.places(t, Traits{})
}

func TestAnyChangeInAnUpdateMayDecideTheStrategy(t *testing.T) {
	table{
		rejected + "update a label toleration":                               "backoff",
		inFlight + "fail a affinity pending=fit; update a label toleration":  "active or backoff",
		featureOff + inFlight + "fail a affinity; update a label toleration": "backoff",
	}.places(t, Traits{})
}

func TestActivation(t *testing.T) {
	table{
		rejected + "activate a":                        "active",
		backingOff + "activate a":                      "active",
		inFlight + "fail a error; activate a":          "active",
		"add a gates; activate a":                      "gated",
		"gate a; add a; ungate a; activate a":          "active",
		"add a; gate a; activate a":                    "active",
		backingOff + "gate a; activate a":              "active (gated)",
		featureOff + backingOff + "gate a; activate a": "gated",
	}.places(t, Traits{})
}
