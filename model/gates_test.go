package model

import (
	"testing"

	"github.com/queueconform/queueconform/trace"
)

func TestGatesRunOnlyOnTheWayToBeingPoppable(t *testing.T) {
	table{
		"gate a; add a":           "gated",
		"add a; gate a":           "active",
		"gate a; add a; ungate a": "gated",
		rejected + "gate a":       "unschedulable",
		// With SchedulerPopFromBackoffQ the gates run before backoff, and without it they run after backoff.
		rejected + "gate a; event node":                          "gated",
		backingOff + "gate a; advance 2s":                        "active",
		featureOff + rejected + "gate a; event node":             "backoff",
		featureOff + rejected + "gate a; event node; advance 2s": "gated",
		// Passing through gated does not cancel backoff.
		inFlight + "gate a; fail a error; ungate a; event quota": "backoff",
	}.places(t, Traits{})
}

func TestWhichGateIsTheGatingPlugin(t *testing.T) {
	table{
		"add a gates":      "gates",
		"add a gates hold": "gates hold",
		// The current gating plugin runs first.
		"add a hold; gate a; activate a":      "hold",
		"add a hold; gate a; update a unhold": "quota",
		"add a hold; update a unhold":         "",
	}.check(t, Traits{}, func(m *Model) string { return m.Pod("a").Blame.String() })
}

func TestAGatingPluginCountsAsARejectorUntilThePop(t *testing.T) {
	table{
		rejected + "gate a; event node":       "fit quota",
		"add a hold; update a unhold":         "hold",
		"add a hold; gate a; update a unhold": "hold quota",
		"add a hold; update a unhold; pop":    "",
	}.check(t, Traits{}, func(m *Model) string { return m.Pod("a").Rejectors.String() })
}

func TestAnyClosedGateMayBeTheGatingPluginUntilOneIsSeen(t *testing.T) {
	m := after(t, Traits{}, "add a gates hold")
	if m.See("a", trace.Gated, trace.QuotaPlugin.Set()) {
		t.Error("an open gate was accepted as the gating plugin")
	}
	if !m.See("a", trace.Gated, trace.HoldPlugin.Set()) {
		t.Error("a closed gate was not accepted")
	}
	if m.See("a", trace.Gated, trace.GatesPlugin.Set()) {
		t.Error("the gating plugin changed without a step")
	}
}
