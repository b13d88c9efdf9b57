package check

import (
	"testing"
)

func TestWhichSequentialViolationsExplainARace(t *testing.T) {
	lost := Violation{ID: "race/outcome:pod-lost", About: "pod a"}
	miscounted := Violation{ID: "race/outcome:gauges", About: "pending.gated"}
	gauge := Violation{ID: "gauge/pending:gated-high", About: "pending.gated", OnlyReading: true}
	for _, c := range []struct {
		serial, concurrent Violation
		want               bool
	}{
		{Violation{ID: "membership/one-place:lost"}, lost, true},
		{gauge, miscounted, true},
		{gauge, lost, false},
		{Violation{ID: "gauge/entries:incoming-missed", About: "incoming entries.backoff", OnlyReading: true}, miscounted, false},
		{Violation{ID: "crash/leak:goroutine"}, lost, false},
		{lost, lost, false},
	} {
		if got := Explains(c.serial, c.concurrent); got != c.want {
			t.Errorf("%s explains %s: got %t", c.serial.ID, c.concurrent.ID, got)
		}
	}
}

func TestAWrongGaugeAfterABatchKeepsItsRule(t *testing.T) {
	p := &pass{checks: make([]int, len(builtIn))}
	RaceOutcome.checkBatch(p.forRule(RaceOutcome), orderSearch{found: true, violations: []Violation{{ID: "nomination/reserved:stray"}}})
	if got := p.takeViolations(); len(got) != 1 || got[0].ID != "race/outcome:gauges" || got[0].GaugeRule != "nomination/reserved" {
		t.Errorf("got %+v", got)
	}
}
