//go:build real

package test_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const v138 = "kube@v1.38.0-rc.0"

func TestRealWhatEachReleaseMiscounts(t *testing.T) {
	const refusals, entries, signature = "gauge/calls:refusals", "gauge/entries:incoming-missed", "record/signature:stale"
	for release, want := range map[string]string{v134: refusals, v137: refusals + " " + entries + " " + signature, v138: entries} {
		t.Run(release, func(t *testing.T) {
			useToolchainFor(t, release)
			r := conformAllRules(t, "replay --skip gauge/plugin", release, corpus+"gated-pod-deleted.trace", corpus+"signature-after-update-in-flight.trace")
			var got []string
			for id := range strings.FieldsSeq(ids(r)) {
				if rule, _, _ := strings.Cut(id, ":"); strings.Contains(frequentlyBroken, rule) {
					got = append(got, id)
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("want %s\n%s", want, r.Text(false))
			}
		})
	}
}

func TestRealWhatTheNextReleaseFixes(t *testing.T) {
	for name, id := range map[string]string{
		"pre-hint-hides-event":        "membership/wake:missed",
		"tree-and-group-share-a-name": "group/member:stranded",
		"two-changes-queue-twice":     "membership/one-place:doubled",
	} {
		t.Run(v137, func(t *testing.T) { wantFinding(t, conformQuietly(t, "replay", v137, corpus+name+".trace"), id, 5) })
		t.Run(v138, func(t *testing.T) {
			useToolchainFor(t, v138)
			wantPass(t, conformQuietly(t, "replay", v138, corpus+name+".trace"))
		})
	}
}

func TestRealAFlushedFlagThatIsNeverClearedIsFound(t *testing.T) {
	t.Run(v137, func(t *testing.T) {
		slow(t)
		dir := checkout(t)
		file := filepath.Join(dir, queueFile)
		text, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(file, []byte(strings.ReplaceAll(string(text), "entity.SetWasFlushedFromUnschedulable(false)", "")), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
		wantFinding(t, conformQuietly(t, "run --no-corpus --seed 1 --traces 2000", "kube@"+dir), "record/flushed:stray", 5)
	})
}
