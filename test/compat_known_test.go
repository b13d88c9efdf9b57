package test_test

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// gaugeID is the id under which both the "delete" bug and the "update" bug of testdata/user are reported.
const gaugeID = "gauge/pending:gated-high"

// A known finding is matched by replaying its trace, whatever remarks an earlier release saved in its file.
func TestStoredKnownFindingsStillMatch(t *testing.T) {
	for _, folder := range []string{"testdata/known", "testdata/known-2106145"} {
		for _, c := range []struct {
			name, bugs, without string
			status              int
			want                []string
		}{
			{"the bugs that it was written for", "delete,activate", "", 0, []string{"gauge/pending known", "membership/activate known"}},
			{"a second bug with a known finding's id", "delete,update", "activate", 1, []string{"gauge/pending known", "gauge/pending new"}},
			{"a known finding that is fixed", "delete", "", 1, []string{"gauge/pending known", "membership/activate fixed"}},
		} {
			t.Run(folder+"/"+c.name, func(t *testing.T) {
				t.Parallel()
				args := []string{"run", userPackage, "--seed", "1", "--traces", "200", "--without", c.without}
				if c.status == 0 {
					// Only replay here: random traces would find these bugs through traces that the folders do not cover.
					args = []string{"replay", userPackage, folder}
				}
				output := conform.with("FAULTS="+c.bugs).exits(t, c.status, append(args, "--known", folder, "--out", t.TempDir(), "--json")...)
				var report struct {
					Findings []struct{ Rule, Status string }
				}
				if err := json.Unmarshal([]byte(output), &report); err != nil {
					t.Fatal(err)
				}
				var got []string
				for _, finding := range report.Findings {
					got = append(got, finding.Rule+" "+finding.Status)
				}
				slices.Sort(got)
				if diff := cmp.Diff(c.want, slices.Compact(got)); diff != "" {
					t.Errorf("(-want +got):\n%s", diff)
				}
			})
		}
	}
}

func TestStoredKnownFindingsStillMatchUnderGoTest(t *testing.T) {
	dir, err := filepath.Abs("testdata/known")
	if err != nil {
		t.Fatal(err)
	}
	args := []string{"-test.run=^TestConform$", "-test.v", "-rapid.seed=1", "-rapid.checks=50", "-rapid.nofailfile"}
	output := userTests.with("FAULTS=delete,update,activate", "KNOWN_DIR="+dir).exits(t, 1, args...)
	if !strings.Contains(output, "known "+gaugeID) || !strings.Contains(output, "NEW "+gaugeID) {
		t.Errorf("want one known finding, and one new finding with the same id:\n%s", output)
	}
	userTests.with("FAULTS=delete,update", "KNOWN_ID="+gaugeID).exits(t, 0, args...)
}
