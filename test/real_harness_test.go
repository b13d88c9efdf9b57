//go:build real

// The files real_*_test.go check the suite on real targets, through the conform command. Their tests are named TestReal...:
//
//	go test -tags real -timeout 2h ./test -run Real
//
// Most subtests are named after their target. -short skips the subtests that need a separate build or many runs.
// The tag controlplane adds tests that start etcd, kube-apiserver and kube-scheduler from PATH, and use kubectl.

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

// frequentlyBroken lists the rules that most releases break in most traces. Their findings would hide what a test is looking for.
const frequentlyBroken = "gauge/calls,gauge/entries,record/signature"

// conformQuietly is like conformAllRules, but skips the frequentlyBroken rules.
func conformQuietly(t *testing.T, line string, args ...string) report.Report {
	t.Helper()
	if line != "merge" {
		line += " --skip " + frequentlyBroken
	}
	return conformAllRules(t, line, args...)
}

// conformAllRules runs conform with the words of line and then args, and checks that its exit status matches its verdict.
func conformAllRules(t *testing.T, line string, args ...string) (r report.Report) {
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

// ids returns the distinct ids of a report's findings, separated by spaces.
func ids(r report.Report) string {
	var list []string
	for _, f := range r.Findings {
		list = append(list, f.ID)
	}
	return strings.Join(slices.Compact(list), " ")
}

// wantFinding returns a finding with the given id and at most the given number of steps, or fails the test.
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
		t.Skip("this test needs a separate build or many runs")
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

// replaceOnce replaces old in a file, and fails the test unless old occurs exactly once.
func replaceOnce(t *testing.T, path, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(path)
	if n := strings.Count(string(text), old); err != nil || n != 1 {
		t.Fatalf("%q occurs %d times in %s (%v)", old, n, path, err)
	}
	if err := os.WriteFile(path, []byte(strings.Replace(string(text), old, replacement, 1)), 0o644); err != nil {
		t.Fatal(err)
	}
}

// useToolchainFor selects a newer Go toolchain if the target's release needs it.
func useToolchainFor(t *testing.T, target string) {
	if strings.Contains(target, "@v1.38") {
		t.Setenv("GOTOOLCHAIN", "go1.27.3")
	}
}

const queueFile = "pkg/scheduler/backend/queue/scheduling_queue.go"

// checkout returns a writable copy of Kubernetes v1.37.2.
func checkout(t *testing.T) string { return copyOfModule(t, "k8s.io/kubernetes@v1.37.2") }

func copyOfModule(t *testing.T, module string) (dir string) {
	dir = t.TempDir()
	runIn(t, dir, "go", "mod", "download", module)
	source := filepath.Join(strings.TrimSpace(runIn(t, dir, "go", "env", "GOMODCACHE")), module)
	if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
		t.Fatal(err)
	}
	return dir
}
