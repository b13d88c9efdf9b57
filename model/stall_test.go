package model

import "testing"

func TestAStalledWriteClearsNominatedNodeNameUnlessItIsOutdated(t *testing.T) {
	const stalled = expectationOn + inFlight + "assume a n1; stall a;"
	table{
		stalled:                     "backoff n1",
		stalled + "land a":          "backoff ",
		stalled + "restart; land a": "active n1",
		stalled + "activate a; pop; assume a n2; land a":  "assumed n2",
		stalled + "activate a; pop; assume a n2; stall a": "assumed n2",
		stalled + "delete a; add a nominated=n2; land a":  "active n2",
	}.check(t, Traits{}, func(m *Model) string { return outcomes(m, "a") + " " + m.Pod("a").Published })
}
