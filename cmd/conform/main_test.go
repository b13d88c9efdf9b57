package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"conform": main}) }

func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	goEnv, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	caches := strings.Split(string(goEnv), "\n")
	// The scripts share one build of the faulty package's tests.
	faulty := filepath.Join(t.TempDir(), "faulty.test")
	if output, err := exec.Command("go", "test", "-c", "-ldflags=-s -w", "-o", faulty, "./testdata/faulty").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join(testdata, "scripts"),
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars,
				"TESTDATA="+testdata, "FAULTY_TEST="+faulty, "QUEUECONFORM_CACHE="+filepath.Join(env.WorkDir, "cache"),
				"GOCACHE="+caches[0], "GOMODCACHE="+caches[1], "GOPROXY=off", "GOFLAGS=-buildvcs=false",
				"GORACE="+os.Getenv("GORACE")+" atexit_sleep_ms=0")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "samerun": sameRun},
	})
}

// exits runs a program and checks its exit status: exits 2 conform run nonsense.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		var exit *exec.ExitError
		if !errors.As(err, &exit) {
			ts.Check(err)
		}
		status = exit.ExitCode()
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// sameRun compares two JSON reports, ignoring their start times.
func sameRun(ts *testscript.TestScript, _ bool, files []string) {
	started := regexp.MustCompile(`"started":"[^"]*"`)
	first, second := started.ReplaceAllString(ts.ReadFile(files[0]), ""), started.ReplaceAllString(ts.ReadFile(files[1]), "")
	if first != second {
		ts.Fatalf("the reports differ:\n%s\n%s", first, second)
	}
}
