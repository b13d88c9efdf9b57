package model

import "testing"

func TestEventsDuringAnAttemptCountWhenItFails(t *testing.T) {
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
		// Each attempt starts with no in-flight events.
		inFlight + "event node; fail a fit; pop; fail a fit": "unschedulable",
		// The timeout of another pod may count as an event.
		"add b gates;" + inFlight + "advance 6m; fail a fit": "unschedulable (backoff)",
		"add b gates;" + inFlight + "advance 4m; fail a fit": "unschedulable",
		inFlight + "advance 6m; fail a fit":                  "unschedulable",
	}.places(t, Traits{})
}

func TestOnlyAnEventThatOverlapsAWaitingPopMayCountAsInFlight(t *testing.T) {
	const waitedFor = rejected + "pop wait;"
	table{
		"pop wait; add a; fail a fit":                      "unschedulable",
		waitedFor + "event node; fail a fit":               "unschedulable (backoff)",
		waitedFor + "event node; fail a pending=fit":       "unschedulable (active)",
		waitedFor + "event node; fail a quota":             "unschedulable",
		waitedFor + "activate a; fail a quota":             "unschedulable (backoff)",
		waitedFor + "advance 5m30s; fail a quota":          "unschedulable (backoff)",
		waitedFor + "update a toleration; fail a fit":      "unschedulable (backoff)",
		waitedFor + "update a toleration; fail a affinity": "unschedulable",
		// An earlier event does not count, because it ended before the pod became poppable.
		waitedFor + "event quota; event node; fail a quota":                     "unschedulable",
		inFlight + "fail a error; pop wait; event node; advance 2s; fail a fit": "unschedulable",
		// An event that overlapped a pop counts only for the attempt that this pop started.
		waitedFor + "event node; fail a error; activate a; pop; fail a fit": "unschedulable",
	}.places(t, Traits{})
}

func TestAPopStillOverlapsAnEventOneTickLater(t *testing.T) {
	m := popping(t, Traits{}, rejected)
	steps := parse(t, "event node; fail a fit").Steps
	m.Apply(steps[0])
	m.Advance(Tick)
	finishPop(t, m)
	m.Apply(steps[1])
	if got := outcomes(m, "a"); got != "unschedulable (backoff)" {
		t.Errorf("a is %s", got)
	}
}
