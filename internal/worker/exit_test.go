//go:build unix

package worker

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"
)

func TestACrashIsBlamedOnTheTargetOrTheSuiteByItsStack(t *testing.T) {
	const (
		model   = suite + "/model.(*Model).Apply"
		runner  = suite + "/internal/run.Run.func1"
		queue   = "myqueue/internal/q.(*Queue[...]).Add"
		noRoom  = "fatal error: runtime: out of memory\n\nruntime stack:\nruntime.throw({0x1, 0x2})\n\t/go/panic.go:1 +0x1"
		ourOwn  = "bug in queueconform"
		memory  = "memory ran out"
		targets = "<nil>"
	)
	failed := exec.Command("/bin/sh", "-c", "exit 2")
	if failed.Run() == nil {
		t.Fatal("the command `exit 2` succeeded")
	}
	for name, c := range map[string]struct {
		message string
		calls   []string
		want    string
	}{
		"the suite alone":             {"panic: x", []string{"runtime.gopanic", model, runner}, ourOwn},
		"the suite through a library": {"panic: x", []string{"github.com/google/go-cmp/cmp.Diff", model}, ourOwn},
		"the suite under a test":      {"panic: x", []string{model, suite + "/internal/worker.Serve", suite + "/props.Check", "myqueue.TestConform"}, ourOwn},
		"the target":                  {"panic: x", []string{queue, runner}, targets},
		"the suite, called by it":     {"panic: x", []string{runner, queue}, targets},
		"the module's own queue":      {"panic: x", []string{suite + "/impl.(*Queue).Add", runner}, targets},
		"nobody's code":               {"panic: x", []string{"k8s.io/apimachinery/pkg/util/wait.Until"}, targets},
		"no memory in the suite":      {noRoom, []string{"runtime.mallocgc", model, runner}, memory},
		"no memory in its callback":   {noRoom, []string{"runtime.mallocgc", runner, queue}, memory},
		"no memory in the collector":  {noRoom, []string{"runtime.gcBgMarkWorker"}, memory},
		"no memory in the target":     {noRoom, []string{"runtime.mallocgc", queue, runner}, targets},
	} {
		var stack strings.Builder
		for _, function := range c.calls {
			fmt.Fprintf(&stack, "%s(0xc000, {0x1, 0x2})\n\t/src/file.go:12 +0x1d\n", function)
		}
		printed := fmt.Sprintf("a log\n%s\n\ngoroutine 7 [running, synctest bubble 1]:\n%s\ngoroutine 8 [select]:\n%s(...)\n\t/src/q.go:1\n", c.message, &stack, queue)
		if got := fmt.Sprint(exit{failed.ProcessState, printed}.notTargetsBug()); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s", name, got)
		}
	}
}
