// Package compat_test holds today's code to what the released commit, da0b6de,
// promised: its files open whole, and its commands and programs still work.
// testdata/README.md says how that commit wrote each file. .ci/apidiff checks
// the rest of the Go API.
//
// There is no -update. A failure here is a break for users, and is fixed in the code.
package test_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// userPackage is the target that the known folder, the reports and a fuzz input were written for.
const userPackage = "./testdata/user"

// The two programs under test: conform, and the tests of userPackage.
var conform, userTests program

func TestMain(m *testing.M) {
	flag.Parse()
	if err := buildAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func buildAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "compat")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	conform = program{path: filepath.Join(dir, "conform"), env: []string{"QUEUECONFORM_CACHE=" + filepath.Join(dir, "cache")}}
	userTests = program{path: filepath.Join(dir, "user.test"), dir: userPackage}
	for _, args := range [][]string{
		{"build", "-ldflags=-s -w", "-o", conform.path, "../cmd/conform"},
		{"test", "-c", "-ldflags=-s -w", "-o", userTests.path, userPackage},
	} {
		if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
			return fmt.Errorf("go %s: %w\n%s", strings.Join(args, " "), err, output)
		}
	}
	m.Run()
	return nil
}

// watchSources lists the module's folders. Go's test cache notes what a test reads, and not what it
// builds, so it would otherwise repeat a pass after an edit to conform.
var watchSources = sync.OnceValue(func() error {
	return filepath.WalkDir("..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
})

type program struct {
	path, dir string
	env       []string
}

// with returns the program with more variables in its environment.
func (p program) with(env ...string) program {
	p.env = append(env, p.env...)
	return p
}

// exits runs the program, checks its exit status and returns what it printed.
func (p program) exits(t *testing.T, status int, args ...string) string {
	t.Helper()
	if err := watchSources(); err != nil {
		t.Fatal(err)
	}
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), p.path, args...)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), p.env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exit *exec.ExitError
	if err := cmd.Run(); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	if got := cmd.ProcessState.ExitCode(); got != status {
		t.Fatalf("%s %s: exit status %d, want %d\n%s%s", filepath.Base(p.path), strings.Join(args, " "), got, status, &stdout, &stderr)
	}
	return stdout.String()
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// glob never returns an empty list, over which any check would pass.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}

func TestAUsersProgramStillRuns(t *testing.T) {
	output := userTests.exits(t, 0, "-test.v", "-rapid.seed=1", "-rapid.checks=20", "-rapid.nofailfile")
	if strings.Contains(output, "\n--- SKIP") {
		t.Errorf("a test was skipped:\n%s", output)
	}
}
