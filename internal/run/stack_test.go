package run

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
)

// printed formats functions as the runtime prints a stack. The nth function gets the line number n.
func printed(functions ...string) string {
	var stack strings.Builder
	stack.WriteString("goroutine 7 [running, synctest bubble 1]:\n")
	for i, function := range functions {
		if !strings.HasPrefix(function, "created by ") {
			function += "(0xc000, {0x1, 0x2})"
		}
		fmt.Fprintf(&stack, "%s\n\t/my src/file.go:%d +0x1d\n", function, i+1)
	}
	return stack.String()
}

func TestFrameOfPanicFindsTheTargetsFunction(t *testing.T) {
	const (
		add   = "example.com/q.(*Queue[...]).Add.func1"
		guard = SuiteModule + "/internal/run.(*threads).guard"
		until = "k8s.io/apimachinery/pkg/util/wait.Until"
	)
	for want, functions := range map[string][]string{
		"Queue.Add file.go:1": {add, guard},
		"Queue.Add file.go:4": {"container/heap.Pop", "k8s.io/klog/v2.Info", "github.com/prometheus/client_golang/prometheus.(*counter).Add", add},
		"Queue.Add file.go:5": {guard, "panic", "example.com/q.logAndPanicAgain", "panic", add, guard},
		"New file.go:2":       {until, "created by example.com/q.New in goroutine 6"},
		"Until file.go:1":     {until, guard},
		" ":                   {"runtime.gopanic", guard},
	} {
		if frame := FrameOfPanic(printed(functions...)); frame.Name()+" "+frame.Position() != want {
			t.Errorf("got %+v, want %q", frame, want)
		}
	}
}

func TestCommonFramesKeepsTheOuterFrames(t *testing.T) {
	common := commonFrames(ParseStack(printed("q.less", "q.sift", "q.loop", "q.Add")), ParseStack(printed("q.swap", "q.loop", "q.Add")))
	if len(common) != 2 || common[0].Name() != "loop" {
		t.Errorf("got %+v", common)
	}
}

func waitDeepDown(depth int, release <-chan struct{}) {
	if depth > 0 {
		waitDeepDown(depth-1, release)
	}
	<-release
}

func TestABubbleIsFoundAmongMegabytesOfOtherStacks(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	for range 1000 {
		ready := make(chan struct{})
		go func() { close(ready); waitDeepDown(60, release) }()
		<-ready
	}
	synctest.Test(t, func(t *testing.T) {
		done := make(chan struct{})
		defer close(done)
		go waitDeepDown(0, done)
		synctest.Wait()
		var found []goroutine
		for _, g := range currentBubble().goroutines() {
			if strings.Contains(g.Text, "waitDeepDown") {
				found = append(found, g)
			}
		}
		if len(found) != 1 || found[0].State != "chan receive" || !found[0].Durable || lastDump.Load() < 4<<20 {
			t.Errorf("in %d bytes, found %+v", lastDump.Load(), found)
		}
	})
}
