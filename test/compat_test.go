// The files compat_*_test.go check that the suite still works for users of earlier releases: it reads their stored files,
// accepts their command lines, and compiles and runs their programs. testdata/README.md says where each file came from.
//
// There is no -update flag. A failure here would break users, so fix the code and not the testdata.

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

// userPackage is the target that produced the stored known findings, reports and fuzz inputs.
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

// watchSources reads every folder of the module, so that any edit invalidates Go's cached result of these tests. The cache tracks
// the files that a test reads, but not the sources of the programs that it builds.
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

// glob fails the test if nothing matches, since a loop over no files would pass without checking anything.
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

func TestTheProgramsInTheReleasedDocsStillRun(t *testing.T) {
	// These variables set -rapid.seed and -rapid.checks. As flags, they would fail the packages that do not import rapid.
	goTool := program{path: "go", env: []string{"RAPID_SEED=1", "RAPID_CHECKS=10", "RAPID_NOFAILFILE=true"}}
	// go vet would reject the examples' names, since the code that they document is in other folders.
	output := goTool.exits(t, 0, "test", "-vet=off", "-ldflags=-s -w", "./testdata/released/...")
	if !strings.Contains(output, "released/docs") || strings.Contains(output, "[no test") {
		t.Errorf("a package was not tested:\n%s", output)
	}
}
