package model

import (
	"testing"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Each case describes a queue that is unusual but correct. The expect steps say what that queue did.
func TestOddButLegalQueuesAreAccepted(t *testing.T) {
	for queue, text := range map[string]string{
		"ends backoff on time":                  backingOff + "advance 1s; expect a active",
		"ends backoff almost a second late":     backingOff + "advance 1999ms; expect a backoff; advance 1ms; expect a active",
		"rounds a backoff up to a second":       rejected + "advance 1500ms; event node; expect a backoff",
		"times out at once":                     rejected + "advance 5m; expect a active",
		"times out at the last moment":          rejected + "advance 5m29s; expect a unschedulable; advance 1s; expect a active",
		"runs the gates on activation":          backingOff + "gate a; activate a; expect a gated",
		"skips the gates on activation":         backingOff + "gate a; activate a; expect a active",
		"treats a timeout as an event":          "add b gates;" + inFlight + "advance 6m; fail a fit; expect a backoff",
		"wakes only the pod that timed out":     "add b gates;" + inFlight + "advance 6m; fail a fit; expect a unschedulable",
		"acts on the change that backs off":     inFlight + "fail a affinity pending=fit; update a label toleration; expect a backoff",
		"acts on the change that skips backoff": inFlight + "fail a affinity pending=fit; update a label toleration; expect a active",
	} {
		t.Run(queue, func(t *testing.T) { after(t, Traits{}, text) })
	}
}

func TestTheModelContinuesFromTheObservedOutcome(t *testing.T) {
	table{
		rejected + "advance 5m; expect a active; advance 1s":           "active",
		rejected + "advance 1500ms; event node; expect a backoff":      "backoff (active)",
		backingOff + "gate a; activate a; expect a gated; advance 10s": "gated",
	}.places(t, Traits{})
}

func TestPlayLeavesOneOutcome(t *testing.T) {
	for text, want := range (table{
		rejected + "advance 1500ms; event node":                         "active",
		rejected + "advance 5m15s":                                      "unschedulable",
		"pop wait; add a":                                               "in-flight",
		"add b; pop; assume b n1;" + inFlight + "assume a n1 exclusive": "unschedulable",
		"add b; pop; assume b n1;" + inFlight + "assume a n2 exclusive": "assumed",
	}) {
		tr := parse(t, text)
		m := newModel(tr, Traits{})
		for _, step := range tr.Steps {
			m.Play(step)
		}
		if got := outcomes(m, "a"); got != want {
			t.Errorf("%s: a is %s, want %s", text, got, want)
		}
	}
}

func TestOnlyAdvanceMovesTheClock(t *testing.T) {
	m := newModel(parse(t, "add a"), Traits{})
	step := trace.Step{Op: trace.Advance, Duration: time.Minute}
	m.Apply(step)
	if m.Now() != 0 {
		t.Errorf("Apply moved the clock to %v", m.Now())
	}
	m.Play(step)
	if m.Now() != time.Minute+Tick {
		t.Errorf("Play moved the clock to %v", m.Now())
	}
}
