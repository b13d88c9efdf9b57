//go:build unix

package worker

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/test/faulty"
)

func init() {
	scenarios["panic twice"] = func(*testing.T) { go new(faulty.Bugs).PanicTwice() }
	scenarios["fatal error"] = func(*testing.T) { new(faulty.Bugs).UnlockTwice() }
}

func TestACrashNamesItsFunctionAndLine(t *testing.T) {
	for scenario, want := range map[string]string{"panic twice": "Bugs.WriteNilMap", "fatal error": "Bugs.UnlockTwice"} {
		result, err := provoke(clientFor(t.Context(), t, scenario))
		if v := result.Find("crash/panic:in-background"); err != nil || v == nil || v.Where != want || !strings.HasPrefix(v.Line, "places.go:") {
			t.Errorf("%s: got %+v, %v", scenario, result.Violations, err)
		}
	}
}

func TestTheSameMessageInAnotherFunctionIsADifferentCrash(t *testing.T) {
	deathIn := func(function string) exit {
		return exit{printed: "panic: boom\n\ngoroutine 7 [running]:\nq." + function + "()\n\t/src/q.go:1 +0x1\n"}
	}
	pool := NewPool(t.Context(), Command{}, false)
	pool.noteRecurring(deathIn("Add"))
	if same, other := pool.recurs(deathIn("Add")), pool.recurs(deathIn("Delete")); !same || other {
		t.Errorf("the crash in Add recurs: %t; the crash in Delete recurs: %t", same, other)
	}
}
