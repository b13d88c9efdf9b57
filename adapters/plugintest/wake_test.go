package plugintest

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func tallyOf(t *testing.T, s Suite, steps string) check.Tally {
	t.Helper()
	tr, err := trace.Parse("steps", []byte(strings.ReplaceAll(steps, "; ", "\n")))
	ok(t, err)
	result, err := test.Open(t, s.Target()).Run(t, tr, run.Options{})
	if err != nil || result.Skipped != "" || len(result.Violations) > 0 {
		t.Fatal(err, result.Skipped, result.Violations)
	}
	return result.Tally
}

func TestARejectionCountsAsOneCheck(t *testing.T) {
	const rejected = "do node n1; do pod a repels=x; do pod b app=x"
	for _, steps := range []string{rejected, rejected + "; do volume v1; do volume v2; do volume v3"} {
		if got := tallyOf(t, Suite{}, steps).Checked[wakeRule.Name]; got != 1 {
			t.Errorf("%s: want 1 check, got %d", steps, got)
		}
	}
}
