package compat_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// The ids of the known folder's entries, which the faults delete and activate left there.
const (
	gaugeID    = "gauge/pending:gated-high"
	activateID = "membership/activate:ignored"
)

func TestAKnownFolderMatchesByIDAlone(t *testing.T) {
	for _, c := range []struct {
		name, faults string
		status       int
		activate     string
	}{
		{"the faults that it was written for", "delete,activate", 0, "known"},
		{"a second fault with an entry's id", "delete,update,activate", 0, "known"},
		{"another fault in place of an entry's", "update,activate", 0, "known"},
		{"an entry that is fixed", "delete", 1, "fixed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			output := conform.with("FAULTS="+c.faults).exits(t, c.status,
				"run", userPackage, "--known", "testdata/known", "--seed", "1", "--traces", "200", "--out", t.TempDir(), "--json")
			var report struct{ Findings []struct{ ID, Status string } }
			if err := json.Unmarshal([]byte(output), &report); err != nil {
				t.Fatal(err)
			}
			got := map[string]string{}
			for _, finding := range report.Findings {
				got[finding.ID] = finding.Status
			}
			if diff := cmp.Diff(map[string]string{gaugeID: "known", activateID: c.activate}, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestTheLibraryMatchesByIDAlone(t *testing.T) {
	dir, err := filepath.Abs("testdata/known")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"-test.run=^TestConform$", "-rapid.seed=1", "-rapid.checks=50", "-rapid.nofailfile"}
	userTests.with("FAULTS=delete,update,activate", "KNOWN_DIR="+dir).exits(t, 0, args...)
	userTests.with("FAULTS=delete,update", "KNOWN_ID="+gaugeID).exits(t, 0, args...)

	// Those passed because the second fault was accepted, and not because it was missed.
	if output := userTests.with("FAULTS=update").exits(t, 1, args...); !strings.Contains(output, gaugeID) {
		t.Errorf("the second fault is not %s:\n%s", gaugeID, output)
	}
}
