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
		// The timeout counts from the last failure.
		inFlight + "advance 4m; fail a fit; advance 4m": "unschedulable",
		// The timeout does not skip backoff.
		longBackoff + rejected + "advance 40s": "backoff",
		longBackoff + rejected + "advance 62s": "active",
		// Each timeout runs the gates again for a gated pod.
		"gate a; add a; ungate a; advance 5m30s":             "active",
		"gate a; add a; advance 1h; ungate a; advance 5m30s": "active",
	}.places(t, Traits{})
}

func TestTheNextTimeoutComesAFullPeriodLater(t *testing.T) {
	const offeredOnce = "gate a; add a; advance 5m40s; ungate a;"
	table{
		rejected + "gate a; advance 5m40s; ungate a; advance 30s": "gated",
		offeredOnce + "advance 4m19s":                             "gated",
		offeredOnce + "advance 4m20s":                             "gated (active)",
		// The first timeout may not have fired yet.
		"gate a; add a; advance 5m10s; ungate a; advance 10s": "gated (active)",
		// Steps between two timeouts do not widen the window of the second timeout.
		"gate a; add a; advance 5m10s; advance 10s; advance 20s; ungate a; advance 4m": "gated",
		"gate a; add a; advance 5m40s; event quota; ungate a; advance 4m":              "gated",
		// A gate's refusal after an event does not have to delay the timeout.
		"gate a; add a; advance 4m; event quota; ungate a; advance 1m": "gated (active)",
		// Observing that the first timeout has not fired yet also delays the earliest time for the second.
		rejected + "gate a; advance 5m20s; expect a unschedulable; advance 20s; ungate a; advance 4m30s": "gated",
		// A failure restarts the timeout.
		offeredOnce + "activate a; pop; fail a fit; advance 5m": "unschedulable (active)",
	}.places(t, Traits{})
}
