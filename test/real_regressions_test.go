//go:build real

package test_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/report"
)

const (
	handlersFile = "pkg/scheduler/eventhandlers.go"
	limitsFile   = "pkg/scheduler/framework/plugins/nodevolumelimits/csi.go"
)

// regression is a bug to insert into a release. In file, code goes after the text in after, and runs only if the bug is switched on.
type regression struct{ name, target, file, after, code string }

// Most of these bugs fail with ids that the unchanged release also shows, so matching by id alone would miss them.
var regressions = []regression{
	{"panic-on-gated-pod", "scheduler", queueFile, "pInfo.GatingPlugin = pl.Name()", `panic("gated")`},
	{"backoff-never-grows", "kube", queueFile, "\tpInfo.UnschedulableCount++", "pInfo.UnschedulableCount = 1"},
	{"activation-in-flight-lost", "kube", queueFile, "before the Pod comes back to the queue.", "continue"},
	{"activation-not-counted", "kube", queueFile, "event).Add(float64(entity.Size()))", "if event == framework.ForceActivate { return }"},
	{"bound-pod-delete-wakes-nobody", "scheduler", handlersFile, `"Scheduler cache RemovePod failed", "pod", klog.KObj(pod))` + "\n\t}", "return"},
	{"cleared-nomination-wakes-nobody", "scheduler", handlersFile, "if hasNominatedNodeNameChanged(oldPod, newPod) {", "return"},
	{"tombstone-ignored", "scheduler", handlersFile, "Attempting to cleanup anyways.\n\t\tsched.deleteAssignedPodFromCache(pod)", "return"},
	{"new-node-wakes-nobody", "plugins", handlersFile, "sched.Cache.AddNode(logger, node)", "return"},
	{"detach-wakes-nobody", "plugins", limitsFile, "// If it does, return Queue", "continue"},
	{"higher-limit-wakes-nobody", "plugins", limitsFile,
		"isSchedulableAfterCSINodeUpdated(logger klog.Logger, pod *v1.Pod, oldObj, newObj interface{}) (fwk.QueueingHint, error) {", "return fwk.QueueSkip, nil"},
}

// plant inserts every regression into one checkout, so that each target is compiled once. $PLANTED names the bug to switch on.
func plant(t *testing.T, dir string, regressions []regression) {
	for _, r := range regressions {
		file := filepath.Join(dir, r.file)
		replaceOnce(t, file, r.after, fmt.Sprintf("%s\nif planted == %q { %s }", r.after, r.name, r.code))
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		_, pkg, _ := strings.Cut(string(source), "\npackage ")
		text := "package " + strings.Fields(pkg)[0] + "\nimport \"os\"\nvar planted = os.Getenv(\"PLANTED\")\n"
		if err := os.WriteFile(filepath.Join(filepath.Dir(file), "planted.go"), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRealAPlantedBugFailsAndAnUnchangedCheckoutPasses(t *testing.T) {
	slow(t)
	dir := checkout(t)
	for _, project := range []string{"kube", "scheduler", "plugins"} {
		t.Run(project+"@v1.37.2/unchanged", func(t *testing.T) {
			for seed := 1; seed <= 5; seed++ {
				for _, traces := range []int{100, 5000} {
					r := conformAllRules(t, fmt.Sprintf("run --base %s@v1.37.2 --seed %d --traces %d", project, seed, traces), project+"@"+dir)
					wantPass(t, r)
					t.Log(r.Headline())
				}
			}
		})
	}
	plant(t, dir, regressions)
	// Otherwise a run against the catalogue would be red whatever was planted.
	for _, kind := range []string{"kube", "scheduler", "plugins"} {
		t.Run(kind+"@v1.37.2/nothing-planted", func(t *testing.T) {
			wantPass(t, conformAllRules(t, "run --seed 1 --traces 3000 --known-upstream", kind+"@"+dir))
		})
	}
	for _, planted := range regressions {
		t.Run(planted.target+"@v1.37.2/"+planted.name, func(t *testing.T) {
			t.Setenv("PLANTED", planted.name)
			for _, against := range []string{"--base " + planted.target + "@v1.37.2", "--known-upstream"} {
				r := conformAllRules(t, "run --seed 1 --traces 3000 --time 1m "+against, planted.target+"@"+dir)
				fresh := slices.DeleteFunc(r.Bugs(), func(b report.Bug) bool { return b.Status != report.New })
				if len(fresh) == 0 || slices.ContainsFunc(fresh, func(b report.Bug) bool { return b.Bug != "" }) {
					t.Errorf("%s: want a new bug, and no new bug attributed to the catalogue\n%s", against, r.Text(false))
				}
				for _, b := range fresh {
					t.Logf("%s: %s in %d steps", against, b.ID, b.Steps)
				}
			}
		})
	}
}
