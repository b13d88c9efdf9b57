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
	plugins134, plugins137 = "plugins@v1.34.4", "plugins@v1.37.2"
	pluginCorpus, wake     = "../corpus/plugins/", "plugin/wake:"
)

var pluginReleases = []string{plugins134, "plugins@v1.35.12", "plugins@v1.36.8", plugins137}

func TestRealRandomTracesBlameFivePlugins(t *testing.T) {
	t.Run(plugins137, func(t *testing.T) {
		r := conformQuietly(t, "run --no-corpus --seed 1 --traces 3000", plugins137)
		blamed := map[string]bool{}
		for _, f := range r.Findings {
			blamed[f.Plugin] = true
		}
		if len(r.Findings) < 10 || len(blamed) < 5 || blamed[""] {
			t.Error(r.Text(false))
		}
	})
}

// quotaExample returns a writable copy of examples/quota.
func quotaExample(t *testing.T) (dir string) {
	dir = t.TempDir()
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples/quota"))); err != nil {
		t.Fatal(err)
	}
	runIn(t, dir, "go", "mod", "edit", "-replace", "github.com/queueconform/queueconform="+root)
	return dir
}

func TestRealBugsPlantedInTheQuotaExample(t *testing.T) {
	const (
		deletes   = "{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.Delete}, QueueingHintFn: teamChanged},"
		activates = "g.handle.Activate(logger, waiting)"
	)
	t.Run(plugins137, func(t *testing.T) {
		dir := quotaExample(t)
		check := func() report.Report {
			return conformQuietly(t, "run --seed 1 --traces 500", filepath.Join(dir, "conformance"))
		}
		wantPass(t, check())
		// Each bug is a list of edits: old text, new text, old text, and so on.
		for want, bug := range map[string][]string{
			"Quota.AssignedPodDelete":            {deletes, "// No deletes."},
			"Quota.TargetPodLabel.team-no-quota": {"other.UID == pod.UID ||", "other.UID != pod.UID &&"},
			"Quota.QuotaAdd":                     {"AddFunc:    activate,", "// No adds."},
			"Quota.QuotaUpdate.stale": {
				activates, "// A hint will do.",
				deletes, `{Event: fwk.ClusterEvent{Resource: "quotas.v1.example.com", ActionType: fwk.All}},` + deletes,
			},
		} {
			if testing.Short() && !strings.HasSuffix(want, "stale") {
				continue
			}
			source := filepath.Join(dir, "quota.go")
			for edit := range slices.Chunk(bug, 2) {
				replaceOnce(t, source, edit[0], edit[1])
			}
			wantFinding(t, check(), wake+want, 8)
			for edit := range slices.Chunk(bug, 2) {
				replaceOnce(t, source, edit[1], edit[0])
			}
		}
	})
}
