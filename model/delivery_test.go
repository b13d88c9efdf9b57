package model

import "testing"

func TestAddAndRemove(t *testing.T) {
	table{
		"add a":                          "active",
		"update a label":                 "active",
		"add a gates":                    "gated",
		"add a; delete a":                "gone",
		"add a; withdraw a":              "gone",
		inFlight + "delete a":            "gone",
		rejected + "delete a; add a":     "active",
		"add a gates; delete a; add a":   "active",
		"add a; withdraw a; add a":       "gone",
		"add a; gate a; delete a; add a": "gated",
	}.places(t, Traits{})
}

func TestAnUpdateIsAnEventOnlyForTheUpdatedPod(t *testing.T) {
	table{
		rejected + "update a toleration":                  "backoff",
		rejected + "update a label":                       "unschedulable",
		rejected + "update a annotation":                  "unschedulable",
		rejected + "update b toleration":                  "unschedulable",
		inFlight + "fail a affinity; update a label":      "backoff",
		inFlight + "fail a affinity; update a toleration": "unschedulable",
		inFlight + "fail a affinity; update a hold":       "gated",
		"add a gates; update a drop-gates":                "active",
		"add a gates; update a label":                     "gated",
		"add a hold; update a unhold":                     "active",
		backingOff + "update a toleration":                "backoff",
		"add a; update a hold":                            "active",
		inFlight + "update a label":                       "in-flight",
	}.places(t, Traits{})
}
