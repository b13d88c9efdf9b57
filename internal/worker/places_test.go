//go:build unix

package worker

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/test/faulty"
)

func init() {
	mishaps["panic twice"] = func(*testing.T) { go new(faulty.Bugs).PanicTwice() }
	mishaps["fatal error"] = func(*testing.T) { new(faulty.Bugs).UnlockTwice() }
}

func TestADeathHasItsFunctionAndLine(t *testing.T) {
	for mishap, want := range map[string]string{"panic twice": "Bugs.WriteNilMap", "fatal error": "Bugs.UnlockTwice"} {
		result, err := provoke(clientFor(t.Context(), t, mishap))
		if v := result.Find("crash/panic:in-background"); err != nil || v == nil || v.Where != want || !strings.HasPrefix(v.Line, "places.go:") {
			t.Errorf("%s: got %+v, %v", mishap, result.Violations, err)
		}
	}
}

func TestADeathElsewhereWithTheSameMessageHasNotRecurred(t *testing.T) {
	deathIn := func(function string) ending {
		return ending{printed: "panic: boom\n\ngoroutine 7 [running]:\nq." + function + "()\n\t/src/q.go:1 +0x1\n"}
	}
	crew := NewPool(t.Context(), Command{}, false)
	crew.noteRecurring(deathIn("Add"))
	if same, other := crew.recurs(deathIn("Add")), crew.recurs(deathIn("Delete")); !same || other {
		t.Errorf("the same death recurs: %t; the other: %t", same, other)
	}
}
