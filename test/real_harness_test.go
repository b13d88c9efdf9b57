//go:build real

// The files real_*_test.go check the suite on real queues, through the conform command.
// Each subtest is named for its target. -short leaves out those that need a build of their own, or many runs.
package test_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/report"
)

const (
	v134, v135, v136, v137 = "kube@v1.34.4", "kube@v1.35.12", "kube@v1.36.8", "kube@v1.37.2"
	scheduler              = "scheduler@v1.37.2"
	fixedScheduler         = "scheduler@v1.37.3"
	corpus                 = "../corpus/traces/"
)

// miscounted are the rules that most releases break in most traces, and that would drown what a test is about.
const miscounted = "gauge/calls,gauge/entries,record/signature"

// conformQuietly is conformWhole without those rules.
func conformQuietly(t *testing.T, line string, args ...string) report.Report {
	t.Helper()
	if line != "merge" {
		line += " --skip " + miscounted
	}
	return conformWhole(t, line, args...)
}

// conformWhole runs the command with the words of line and then args, and checks that its exit status fits its report.
func conformWhole(t *testing.T, line string, args ...string) (r report.Report) {
	t.Helper()
	words := append(strings.Fields(line), "--json", "--out", t.TempDir())
	cmd := exec.CommandContext(t.Context(), conform.path, append(words, args...)...)
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if bad := json.Unmarshal(stdout, &r); bad != nil {
		t.Fatalf("conform %s: %v\n%s", line, errors.Join(err, bad), &stderr)
	}
	if want := map[report.Verdict]int{report.Fail: 1, report.Inconclusive: 2}[r.Verdict]; cmd.ProcessState.ExitCode() != want {
		t.Errorf("conform %s: %v with the verdict %s", line, cmd.ProcessState, r.Verdict)
	}
	return r
}

// ids names each once, however many ways to it were reported.
func ids(r report.Report) string {
	var list []string
	for _, f := range r.Findings {
		list = append(list, f.ID)
	}
	return strings.Join(slices.Compact(list), " ")
}

// wantFinding returns the finding with an id, which must have at most so many steps.
func wantFinding(t *testing.T, r report.Report, id string, steps int) report.Finding {
	t.Helper()
	for _, f := range r.Findings {
		if f.ID == id && f.Steps <= steps {
			return f
		}
	}
	t.Fatalf("no %s of at most %d steps:\n%s", id, steps, r.Text(false))
	return report.Finding{}
}

func wantPass(t *testing.T, r report.Report) {
	t.Helper()
	if r.Verdict != report.Pass {
		t.Error(r.Text(false))
	}
}

func slow(t *testing.T) {
	if testing.Short() {
		t.Skip("it needs a build of its own, or many runs")
	}
}

func runIn(t *testing.T, dir, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, output)
	}
	return string(output)
}

// replaceOnce edits a file in which old stands exactly once.
func replaceOnce(t *testing.T, path, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if n := strings.Count(string(text), old); err != nil || n != 1 {
		t.Fatalf("%q stands %d times in %s (%v)", old, n, path, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
}

// useTheGoOf asks for a newer toolchain if the target's release needs one.
func useTheGoOf(t *testing.T, target string) {
	if strings.Contains(target, "@v1.38") {
		t.Setenv("GOTOOLCHAIN", "go1.27.3")
	}
}

const queueFile = "pkg/scheduler/backend/queue/scheduling_queue.go"

// checkout returns a copy of v1.37.2 to edit.
func checkout(t *testing.T) (dir string) {
	dir = t.TempDir()
	runIn(t, dir, "go", "mod", "download", "k8s.io/kubernetes@v1.37.2")
	source := filepath.Join(strings.TrimSpace(runIn(t, dir, "go", "env", "GOMODCACHE")), "k8s.io", "kubernetes@v1.37.2")
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	return dir
}
