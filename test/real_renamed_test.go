//go:build real

package test_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The controller-runtime adapter reads the queue by reflection, so the compiler cannot notice a renamed field.
func TestRealARenamedFieldIsAnErrorAndNotAFinding(t *testing.T) {
	const release = "controller-runtime@v0.25.3"
	t.Run(release, func(t *testing.T) {
		slow(t)
		dir := t.TempDir()
		runIn(t, dir, "go", "mod", "download", "sigs.k8s.io/"+release)
		source := filepath.Join(strings.TrimSpace(runIn(t, dir, "go", "env", "GOMODCACHE")), "sigs.k8s.io", release)
		if err := os.CopyFS(dir, os.DirFS(source)); err != nil {
			t.Fatal(err)
		}
		file := filepath.Join(dir, "pkg/controller/priorityqueue/priorityqueue.go")
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, regexp.MustCompile(`\blocked\b`).ReplaceAll(text, []byte("handedOut")), 0o644); err != nil {
			t.Fatal(err)
		}
		cmd := exec.CommandContext(t.Context(), conform.path, "run", "--traces", "10", "--out", t.TempDir(), "controller-runtime@"+dir)
		if output, err := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(output), "field locked") {
			t.Errorf("%v\n%s", err, output)
		}
	})
}
