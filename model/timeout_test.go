package model

import "testing"

func TestTimeout(t *testing.T) {
	const longBackoff = "set initial-backoff=1m max-backoff=1m max-unschedulable=5s;"
	table{
		rejected + "advance 4m59s":      "unschedulable",
		rejected + "advance 5m":         "unschedulable (active)",
		rejected + "advance 5m29s":      "unschedulable (active)",
		rejected + "advance 5m30s":      "active",
		rejected + "gate a; advance 1h": "gated",
		// It counts from the last failure.
		inFlight + "advance 4m; fail a fit; advance 4m": "unschedulable",
		// It skips no backoff.
		longBackoff + rejected + "advance 40s": "backoff",
		longBackoff + rejected + "advance 62s": "active",
		// It offers a gated pod to its gate, again and again.
		"gate a; add a; ungate a; advance 5m30s":             "active",
		"gate a; add a; advance 1h; ungate a; advance 5m30s": "active",
	}.places(t, Traits{})
}

func TestTheNextTimeoutIsAWholeOneLater(t *testing.T) {
	const offeredOnce = "gate a; add a; advance 5m40s; ungate a;"
	table{
		rejected + "gate a; advance 5m40s; ungate a; advance 30s": "gated",
		offeredOnce + "advance 4m19s":                             "gated",
		offeredOnce + "advance 4m20s":                             "gated (active)",
		// It may have yet to fire.
		"gate a; add a; advance 5m10s; ungate a; advance 10s": "gated (active)",
		// The steps in between do not blur when it fired.
		"gate a; add a; advance 5m10s; advance 10s; advance 20s; ungate a; advance 4m": "gated",
		"gate a; add a; advance 5m40s; event quota; ungate a; advance 4m":              "gated",
		// A refusal that time did not cause need not put it off.
		"gate a; add a; advance 4m; event quota; ungate a; advance 1m": "gated (active)",
		// Seeing that it has not fired yet puts off the next.
		rejected + "gate a; advance 5m20s; expect a unschedulable; advance 20s; ungate a; advance 4m30s": "gated",
		// A failure starts afresh.
		offeredOnce + "activate a; pop; fail a fit; advance 5m": "unschedulable (active)",
	}.places(t, Traits{})
}
