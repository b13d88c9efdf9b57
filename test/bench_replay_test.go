//go:build unix

package test_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/queueconform/queueconform/test"
)

// manyPods returns a trace that adds some pods, and then makes each pod in turn fail and wake.
func manyPods(pods, steps int) string {
	var text strings.Builder
	for i := range pods {
		fmt.Fprintf(&text, "add p%d\n", i)
	}
	for i := range (steps - pods) / 4 {
		fmt.Fprintf(&text, "pop\nfail p%[1]d fit\nupdate p%[1]d label\nactivate p%[1]d\n", i%pods)
	}
	return text.String()
}

func buildProgram(t *testing.T) (conform string) {
	conform = filepath.Join(t.TempDir(), "conform")
	if output, err := exec.Command("go", "build", "-o", conform, "../cmd/conform").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return conform
}

// replayOf returns a case that replays a long trace. The case also prints the peak resident memory of conform or its worker.
func replayOf(t *testing.T, conform string, pods, steps int) test.Case {
	name, path := strconv.Itoa(pods)+"x"+strconv.Itoa(steps), filepath.Join(t.TempDir(), "crowd.trace")
	if err := os.WriteFile(path, []byte(manyPods(pods, steps)), 0o644); err != nil {
		t.Fatal(err)
	}
	return test.Case{Name: name, Run: func() int {
		cmd := exec.Command(conform, "replay", "impl", path)
		if output, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		fmt.Printf("BenchmarkReplayMemory/case=%s 1 %d kB/op\n", name, cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
		return 1
	}}
}

func TestReplayOfMoreSteps(t *testing.T) {
	test.Compare(t, "ReplayOfMoreSteps", func() []test.Case {
		conform := buildProgram(t)
		return []test.Case{replayOf(t, conform, 100, 10_000), replayOf(t, conform, 100, 100_000)}
	})
}

func TestReplayOfMorePods(t *testing.T) {
	test.Compare(t, "ReplayOfMorePods", func() []test.Case {
		conform := buildProgram(t)
		return []test.Case{replayOf(t, conform, 100, 5000), replayOf(t, conform, 1000, 5000)}
	})
}
