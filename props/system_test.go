package props_test

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/usertext"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/trace"
)

// Check fails the test that calls it, so this test runs itself again in a child process.
func TestCheckFailsASystemWithABugAndShrinksTheTrace(t *testing.T) {
	const outEnv, id = "FAILING_CHECK_OUT", "node/capacity:exceeded"
	if out := os.Getenv(outEnv); out != "" {
		props.Check(t, schedulerTarget(nodeCapacity+1), props.Out(out))
		return
	}
	out := t.TempDir()
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), outEnv+"="+out)
	output, err := child.CombinedOutput()
	if err == nil || !strings.Contains(string(output), "NEW "+id) || !strings.Contains(string(output), "n1: want at most 2 pods, got 3") {
		t.Fatalf("the check ended with %v:\n%s", err, output)
	}
	saved, err := usertext.FindFiles(out, "*.trace")
	if err != nil || len(saved) != 1 {
		t.Fatalf("saved %q, %v:\n%s", saved, err, output)
	}
	text, err := os.ReadFile(saved[0])
	if err != nil {
		t.Fatal(err)
	}
	shrunk, err := trace.Parse(saved[0], text)
	if err != nil || shrunk.Finding != id || len(shrunk.Steps) != 3 || strings.Count(fmt.Sprint(shrunk.Steps), "do create") != 3 {
		t.Errorf("want three create steps, got %v:\n%s", err, text)
	}
}
