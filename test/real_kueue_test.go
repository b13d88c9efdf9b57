//go:build real

package test_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/report"
)

const (
	kueue   = "kueue@v0.17.8"
	doubled = "membership/one-place:doubled"
)

func TestRealKueueStepByStep(t *testing.T) {
	const (
		parked   = "add a; pop; fail a fit;"
		lateMove = "add a; do move a q2 late; do apply-local-queue q2 c2;"
		twoLanes = "do apply-cluster-queue c2 cohort; do apply-local-queue q2 c2; add b; do move b q2;"
	)
	t.Run(kueue, func(t *testing.T) {
		// Each trace must show the id in want. If want is empty, the trace must pass.
		for _, c := range []struct{ want, steps string }{
			// The bugs in findings/kueue.md.
			{"crash/panic:in-call", lateMove + "do delete-local-queue q2; pop"},
			{doubled, lateMove + "do apply-cluster-queue c2"},
			{"membership/one-place:ghost", lateMove + "delete a"},
			{doubled, "add a; pop; do delete-local-queue q1; do apply-local-queue q1 c1"},
			{doubled, parked + "do move a q2 late; do apply-local-queue q2 c1"},
			{"membership/one-place:lost", "do apply-local-queue q2 c1; add a; pop; do delete-local-queue q1; fail a fit; do move a q2"},
			{"gauge/pending:active-high", "add a; do delete-local-queue q1; delete a"},
			{"gauge/pending:active-low", "do delete-local-queue q1; add a; do apply-local-queue q1 c1"},
			{"gauge/pending:active-low", "add a; pop"},

			// What Kueue gets right.
			{"", "add a; do move a q2; do apply-local-queue q2 c2; do delete-local-queue q2; pop"},
			{"", "do apply-local-queue q2 c1; add a; pop; do move a q2; fail a fit"},
			{"", "do apply-cluster-queue c1 stopped; add a; do apply-cluster-queue c1; pop"},
			{"", "do apply-cluster-queue c1 strict;" + parked + "expect a active"},
			{"", "do apply-cluster-queue c1 strict; do reject-as namespace-mismatch;" + parked + "expect a unschedulable"},
			{"", twoLanes + "do apply-cluster-queue c1 cohort;" + parked + "fail b error; delete b; expect a active"},
			{"", twoLanes + parked + "fail b error; delete b; expect a unschedulable"},
		} {
			file := filepath.Join(t.TempDir(), "kueue.trace")
			if err := os.WriteFile(file, []byte(strings.ReplaceAll(c.steps, ";", "\n")), 0o644); err != nil {
				t.Fatal(err)
			}
			r := conformQuietly(t, "replay", kueue, file)
			if c.want == "" && r.Verdict != report.Pass || !strings.Contains(ids(r), c.want) {
				t.Errorf("%s: want %q\n%s", c.steps, c.want, r.Text(false))
			}
		}
	})
}

func TestRealRandomTracesFindThatRecreatingALocalQueueDoublesAWorkload(t *testing.T) {
	t.Run(kueue, func(t *testing.T) {
		r := conformQuietly(t, "run --no-corpus --seed 1 --traces 3000 --jobs 1", kueue)
		if !slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
			return f.ID == doubled && f.Steps <= 4 && strings.Contains(f.Message, "in-flight") && strings.Contains(f.Trace, "do apply-local-queue")
		}) {
			t.Error(r.Text(false))
		}
		wantFinding(t, r, "gauge/pending:active-high", 3)
	})
}

// Kueue's neutral custom steps are checked against the full contract, and must cause no further finding.
func TestRealKueuesNeutralSteps(t *testing.T) {
	const others = "apply-local-queue,delete-local-queue,apply-cluster-queue,delete-cluster-queue,move"
	t.Run(kueue, func(t *testing.T) {
		r := conformQuietly(t, "run --no-corpus --seed 1 --traces 2000 --without "+others, kueue)
		if slices.ContainsFunc(r.Findings, func(f report.Finding) bool { return f.ID != "gauge/pending:active-low" }) {
			t.Error(r.Text(false))
		}
	})
}
