package interleave

import (
	"fmt"
	"runtime"
	"testing"
)

// here returns a program counter in this file, and its line.
func here() (pc uintptr, line int) {
	var pcs [1]uintptr
	_, _, line, _ = runtime.Caller(0)
	runtime.Callers(1, pcs[:])
	return pcs[0], line + 1
}

func TestALocationLeavesOutWhatVariesWithTheCompiler(t *testing.T) {
	pc, line := here()
	got := locationOf(pc)
	if want := fmt.Sprint("interleave/location_test.go:", line); got.line != want {
		t.Errorf("got the line %q, want %q", got.line, want)
	}
	if locationOf(pc) != got {
		t.Error("one program counter has two locations, so a random plan would count its line twice")
	}
	for function, want := range map[string]string{
		"example.com/q.(*Queue[...]).Pop.func1": "Queue.Pop",
		"example.com/q.Queue.flush-range1":      "Queue.flush",
		"example.com/q.(*Queue).Run.gowrap2":    "Queue.Run",
		"q.newQueue":                            "newQueue",
	} {
		if got := decoration.ReplaceAllString(function, ""); got != want {
			t.Errorf("%s became %q, want %q", function, got, want)
		}
	}
}

func TestWhichFunctionsAreTheTargets(t *testing.T) {
	defer func(before []string) { targetPrefixes = before }(targetPrefixes)
	targetPrefixes = []string{"example.com/q", "gopkg.in/heap.v1", "github.com/queueconform/queueconform"}
	for function, want := range map[string]bool{
		"example.com/q.(*Queue).Add":                    true,
		"example.com/q/heap.Push":                       true,
		"example.com/q_test.(*adapter).Add":             true,
		"gopkg.in/heap%2ev1.Push":                       true,
		"example.com/quota.Check":                       false,
		"sync.(*Mutex).Lock":                            false,
		"github.com/queueconform/queueconform/impl.New": true,
		internalPrefix + "ops.(*Popper).Start":          false,
		internalPrefix + "run_test.(*queue).Add":        true,
	} {
		if got := inTarget(function); got != want {
			t.Errorf("%s: got %t", function, got)
		}
	}
}
