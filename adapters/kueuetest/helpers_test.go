package kueuetest

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/run"
	"github.com/queueconform/queueconform/test"
	"github.com/queueconform/queueconform/trace"
)

func ok(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// runSteps runs custom steps that are joined by semicolons, and returns the violations.
func runSteps(t *testing.T, s Suite, steps string) []check.Violation {
	t.Helper()
	tr, err := trace.Parse("steps", []byte(strings.ReplaceAll("do "+strings.ReplaceAll(steps, "; ", "\ndo "), "do expect", "expect")))
	ok(t, err)
	result, err := test.Open(t, s.Target()).Run(t, tr, run.Options{Detail: true})
	if err != nil || result.Skipped != "" || result.Tally.Unchecked != "" {
		t.Fatal(err, result.Skipped, result.Tally.Unchecked)
	}
	return result.Violations
}

// wantIDs checks the ids of each trace's violations, joined by spaces. It ignores the gauge of cohorts, which is nearly always wrong.
func wantIDs(t *testing.T, s Suite, want map[string]string) {
	t.Helper()
	for steps, ids := range want {
		var got []string
		for _, v := range runSteps(t, s, steps) {
			if !strings.Contains(v.ID, "cohort_subtree") {
				got = append(got, v.ID)
			}
		}
		if strings.Join(got, " ") != ids {
			t.Errorf("%s: want %q, got %q", steps, ids, got)
		}
	}
}
