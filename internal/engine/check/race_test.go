package check

import (
	"testing"

	"github.com/queueconform/queueconform/internal/engine/finding"
)

func TestWhichSequentialFindingsExplainARace(t *testing.T) {
	lost := finding.Violation{ID: "race/outcome:pod-lost", About: "pod a"}
	miscounted := finding.Violation{ID: "race/outcome:gauges", About: "pending.gated"}
	gauge := finding.Violation{ID: "gauge/pending:gated-high", About: "pending.gated", Misread: true}
	for _, c := range []struct {
		serial, concurrent finding.Violation
		want               bool
	}{
		{finding.Violation{ID: "membership/one-place:lost"}, lost, true},
		{gauge, miscounted, true},
		{gauge, lost, false},
		{finding.Violation{ID: "gauge/entries:incoming-missed", About: "incoming entries.backoff", Misread: true}, miscounted, false},
		{finding.Violation{ID: "crash/leak:goroutine"}, lost, false},
		{lost, lost, false},
	} {
		if got := Explains(c.serial, c.concurrent); got != c.want {
			t.Errorf("%s explains %s: got %t", c.serial.ID, c.concurrent.ID, got)
		}
	}
}
