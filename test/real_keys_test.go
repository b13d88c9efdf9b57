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
	workqueue                                  = "workqueue@v0.37.2"
	runtime20, runtime22, runtime24, runtime25 = "controller-runtime@v0.20.0", "controller-runtime@v0.22.1", "controller-runtime@v0.24.1", "controller-runtime@v0.25.3"
)

func TestRealTheWorkqueueConforms(t *testing.T) {
	t.Run(workqueue, func(t *testing.T) {
		traces := map[bool]string{true: "10000", false: "100000"}[testing.Short()]
		r := conformQuietly(t, "run --seed 1 --traces "+traces, workqueue)
		wantPass(t, r)
		if exercised := slices.DeleteFunc(slices.Clone(r.Rules), func(rule report.Rule) bool { return rule.Checks == 0 }); len(exercised) < 8 {
			t.Errorf("only %d rules were exercised\n%s", len(exercised), r.Text(true))
		}
		wantPass(t, conformQuietly(t, "run --invariants --seed 1 --traces 1000", workqueue))
		slow(t)
		wantPass(t, conformQuietly(t, "run --race --seed 1 --time 15s", workqueue))
		wantPass(t, conformQuietly(t, "fuzz --seed 1 --time 15s", workqueue))
	})
}

func TestRealBugsThatControllerRuntimeHasFixed(t *testing.T) {
	for _, c := range []struct {
		release, flags, id string
		steps              int
	}{
		{runtime20, "--traces 1000", "gauge/pending:active-high", 5},
		{runtime20, "--traces 20000", "timing/backoff:early", 9},
		{runtime22, "--traces 1000", "order/pop:out-of-turn", 6},
		{runtime22, "--traces 100", "liveness/close:blocked", 1},
	} {
		t.Run(c.release, func(t *testing.T) {
			slow(t)
			found := wantFinding(t, conformQuietly(t, "run --no-corpus --seed 1 --time 30s "+c.flags, c.release), c.id, c.steps)
			wantPass(t, conformQuietly(t, "replay", runtime25, found.File))
		})
	}
}

// The deadlock shows as a hang if another call then needs the queue's lock, and otherwise as a goroutine leak.
func TestRealControllerRuntimeDeadlocksWhileHandingOutAKey(t *testing.T) {
	const line = "run --race --no-corpus --seed 1 --time 30s"
	crashed := func(f report.Finding) bool { return strings.HasPrefix(f.ID, "crash/") }
	t.Run(runtime24, func(t *testing.T) {
		slow(t)
		r := conformQuietly(t, line, runtime24)
		i := slices.IndexFunc(r.Findings, crashed)
		if i < 0 || !strings.Contains(r.Findings[i].Details, "handleReadyItems") {
			t.Fatal(r.Text(false))
		}
		wantPass(t, conformQuietly(t, "replay --race", runtime25, r.Findings[i].File))
		if r := conformQuietly(t, line, runtime25); slices.ContainsFunc(r.Findings, crashed) {
			t.Error(r.Text(false))
		}
	})
}

func TestRealControllerRuntimesDepthGaugeWithManyPriorities(t *testing.T) {
	t.Run(runtime25, func(t *testing.T) {
		r := conformQuietly(t, "run --no-corpus --seed 1 --traces 1000", runtime25)
		// The bug needs 26 different priorities.
		wantFinding(t, r, "gauge/pending:active-high", 28)
		for _, f := range r.Findings {
			if f.Rule != "gauge/pending" || f.Steps < 26 {
				t.Errorf("a finding that the docs do not describe:\n%s", f.Trace)
			}
		}
	})
}

func TestRealACheckoutOfAQueueOfKeys(t *testing.T) {
	for _, c := range []struct{ target, module, file, correct, broken, id string }{
		{workqueue, "k8s.io/client-go", "util/workqueue/queue.go", "q.processing.Insert(item)", "", "order/pop:not-poppable"},
		{runtime25, "sigs.k8s.io/controller-runtime", "pkg/controller/priorityqueue/priorityqueue.go", "a.Priority > b.Priority", "a.Priority < b.Priority", "order/pop:out-of-turn"},
	} {
		t.Run(c.target, func(t *testing.T) {
			slow(t)
			dir := t.TempDir()
			name, version, _ := strings.Cut(c.target, "@")
			runIn(t, dir, "go", "mod", "download", c.module+"@"+version)
			if err := os.CopyFS(dir, os.DirFS(filepath.Join(strings.TrimSpace(runIn(t, dir, "go", "env", "GOMODCACHE")), c.module+"@"+version))); err != nil {
				t.Fatal(err)
			}
			replaceOnce(t, filepath.Join(dir, c.file), c.correct, c.broken)
			wantFinding(t, conformQuietly(t, "run --seed 1 --traces 300", name+"@"+dir), c.id, 6)
		})
	}
}
