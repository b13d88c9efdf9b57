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

// quotaMistakes are mistakes to plant in the example. Each has a file and pairs of old and new text, and the start of the expected id.
var quotaMistakes = map[string]struct {
	file  string
	edits []string
	want  string
}{
	"a missing event": {"quota.go", []string{"{Event: fwk.ClusterEvent{Resource: fwk.Pod, ActionType: fwk.Delete}},", ""}, wake + "Quota.AssignedPodDelete"},
	"a wrong hint":    {"quota.go", []string{"UID == pod.UID", "UID != pod.UID"}, wake + "Quota.TargetPodLabel"},
	"a hint for its own informer": {"quota.go", []string{
		"p.quotaChanged(quota) }", "}",
		"WithHint{\n", "WithHint{\n{Event: fwk.ClusterEvent{Resource: \"quotas.v1.example.com\", ActionType: fwk.All}},\n",
	}, wake + "Quota.QuotaUpdate.stale"},
	"Unreserve gives nothing back":       {"quota.go", []string{"p.ledger.unreserve(pod)", ""}, "cluster/restart:Quota"},
	"a bound pod counts twice":           {"ledger.go", []string{"earlier := l.take(pod.UID)", "earlier := l.bound[pod.UID]"}, "cluster/restart:Quota"},
	"a binding in flight does not count": {"quota.go", []string{"p.ledger.reserve(pod)", ""}, "cluster/capacity:Quota"},
	"tombstones are ignored":             {"handlers.go", []string{"o = tombstone.Obj", "_ = tombstone\nreturn"}, "cluster/restart:Quota"},
	"finished pods are ignored": {"quota.go", []string{
		"podInformer := handle.SharedInformerFactory().Core().V1().Pods()",
		"own := informers.NewSharedInformerFactory(handle.ClientSet(), 0)\npodInformer := own.Core().V1().Pods()",
		"go quotaInformer", "own.Start(wait.NeverStop)\nown.WaitForCacheSync(ctx.Done())\ngo quotaInformer",
		"\"k8s.io/klog/v2\"", "\"k8s.io/klog/v2\"\n\"k8s.io/client-go/informers\"\n\"k8s.io/apimachinery/pkg/util/wait\"",
	}, "cluster/restart:Quota"},
	"a relabelled pod keeps its team": {"ledger.go", []string{
		"earlier := l.take(pod.UID)", "if _, known := l.bound[pod.UID]; known {\nreturn \"\"\n}\nearlier := l.take(pod.UID)",
	}, "cluster/restart:Quota"},
	"a hot loop":        {"quota.go", []string{"p.ledger.unreserve(pod)", "p.ledger.unreserve(pod)\np.wake(pod.Labels[TeamLabel])"}, "cluster/settle:Quota.loop"},
	"a nil dereference": {"quota.go", []string{"wanted.team)\n\tif err != nil {", "wanted.team)\n\tif err != nil && wanted.gpus == 1 {"}, "crash/panic"},
}

func TestRealMistakesPlantedInTheQuotaExample(t *testing.T) {
	t.Run(plugins137, checkQuotaMistakes)
}

func checkQuotaMistakes(t *testing.T) {
	for name, mistake := range quotaMistakes {
		t.Run(name, func(t *testing.T) {
			if !strings.HasPrefix(name, "Unreserve") {
				slow(t)
			}
			dir := quotaExample(t)
			for edit := range slices.Chunk(mistake.edits, 2) {
				replaceOnce(t, filepath.Join(dir, mistake.file), edit[0], edit[1])
			}
			r := conformAllRules(t, "run --no-corpus --seed 1 --traces 500", filepath.Join(dir, "conformance"))
			blamed := func(f report.Finding) bool {
				return strings.HasPrefix(f.ID, mistake.want) && (f.Plugin == "Quota" || f.Where == "plugin.PreFilter") &&
					(!strings.HasPrefix(name, "finished") || strings.Contains(f.Trace, " finished"))
			}
			if t.Log(ids(r)); !slices.ContainsFunc(r.Findings, blamed) {
				t.Errorf("want %s\n%s", mistake.want, r.Text(false))
			}
		})
	}
}
