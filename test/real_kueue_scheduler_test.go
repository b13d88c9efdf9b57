//go:build real

package test_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/generate"
	"github.com/queueconform/queueconform/internal/report"
)

const wholeKueue = "kueue-scheduler@v0.17.8"

func kueueCheckout(t *testing.T) string { return copyOfModule(t, "sigs.k8s.io/kueue@v0.17.8") }

const (
	kueueCache    = "pkg/cache/scheduler/cache.go"
	kueueManager  = "pkg/cache/queue/manager.go"
	kueueWorkload = "pkg/controller/core/workload_controller.go"
)

// Several of these bugs fail with ids that the unchanged release also shows.
var kueueRegressions = []regression{
	{"freed-quota-wakes-nobody", "", kueueManager, "\t\taction()\n\t}", "return"},
	{"new-quota-wakes-nobody", "", kueueManager, "m.hm.UpdateClusterQueueEdge(cqName, cq.Spec.CohortName)", "specUpdated = false"},
	{"deleted-workload-keeps-quota", "", kueueCache, "func (c *Cache) DeleteWorkload(log logr.Logger, wlKey workload.Reference) error {", `if wlKey == "default/b" { return nil }`},
	{"deleted-cohort-stays", "", kueueCache, "func (c *Cache) DeleteCohort(cohortName kueue.CohortReference) {", "return"},
	{"borrowing-limit-ignored", "", "pkg/cache/scheduler/resource_node.go", "parentAvailable := available(node.parentHRN(), fr)", "return LocalAvailable(node, fr) + parentAvailable"},
	{"plain-pod-ignored", "", "pkg/controller/tas/non_tas_usage_controller.go", "if belongsToNonTASCache(&pod) {", "return ctrl.Result{}, nil"},
	{"refused-admission-drops-workload", "", "pkg/scheduler/scheduler.go", "log.Error(err, errCouldNotAdmitWL)", "return"},
	{"evicted-workload-not-requeued", "", kueueWorkload, "immediate := backoff <= 0", "immediate = false"},
}

func TestRealAPlantedBugInKueueFailsAndAnUnchangedCheckoutPasses(t *testing.T) {
	slow(t)
	dir := kueueCheckout(t)
	plant(t, dir, kueueRegressions)
	for seed := 1; seed <= 5; seed++ {
		t.Run(fmt.Sprint(wholeKueue, "/nothing-planted-", seed), func(t *testing.T) {
			wantPass(t, conformAllRules(t, fmt.Sprintf("run --base %s --seed %d --traces 300", wholeKueue, seed), "kueue-scheduler@"+dir))
		})
	}
	for _, planted := range kueueRegressions {
		t.Run(wholeKueue+"/"+planted.name, func(t *testing.T) {
			t.Setenv("PLANTED", planted.name)
			r := conformAllRules(t, "run --seed 1 --traces 600 --time 1m --base "+wholeKueue, "kueue-scheduler@"+dir)
			fresh := slices.DeleteFunc(r.Bugs(), func(b report.Bug) bool { return b.Status != report.New })
			if len(fresh) == 0 {
				t.Errorf("want a new bug\n%s", r.Text(false))
			}
			for _, b := range fresh {
				t.Logf("%s in %d steps", b.ID, b.Steps)
			}
		})
	}
}

// One of the fuzzer's seeds is the corpus trace that hangs.
func TestRealTheFuzzerGoesOnAfterAHangOfKueue(t *testing.T) {
	t.Run(wholeKueue, func(t *testing.T) {
		slow(t)
		r := conformAllRules(t, "fuzz --seed 1 --time 3m --known-upstream", wholeKueue)
		if r.Traces < 2*generate.SystemSeedCount+100 {
			t.Errorf("want more traces than the seeds\n%s", r.Text(false))
		}
	})
}

func TestRealOwnObjectsOfKueue(t *testing.T) {
	t.Run(wholeKueue, func(t *testing.T) {
		const file = "../adapters/kueuetest/testdata/two-teams.yaml"
		r := conformAllRules(t, "run --seed 1 --traces 300 --objects "+file, wholeKueue)
		if !slices.ContainsFunc(r.Findings, func(f report.Finding) bool {
			return f.ID == "cluster/settle:evictions.InCohortReclamation" && strings.Contains(f.Trace, " min=")
		}) {
			t.Errorf("want the loop of a workload with a minCount\n%s", r.Text(false))
		}
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		safe := filepath.Join(t.TempDir(), "safe.yaml")
		if err := os.WriteFile(safe, []byte(strings.ReplaceAll(string(text), "reclaimWithinCohort: Any", "reclaimWithinCohort: Never")), 0o644); err != nil {
			t.Fatal(err)
		}
		wantPass(t, conformAllRules(t, "run --seed 1 --traces 300", wholeKueue, "--objects", safe))
	})
}
