package run_test

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/test/faulty"
)

func wantNoVerdict(t *testing.T, result check.Result, err error, words ...string) {
	t.Helper()
	message, _, _ := strings.Cut(fmt.Sprint(err), "\ngoroutine ")
	for _, word := range words {
		if !strings.Contains(message, word) || len(result.Violations) > 0 {
			t.Errorf("got %q and the error %v, want an error with %q", locatedIDs(result), err, word)
		}
	}
}

type cancelling struct {
	faulty.Correct
	cancel context.CancelFunc
}

func (q cancelling) Close() { q.cancel(); q.Correct.Close() }

func TestNewMayUseTheContextOfTheTest(t *testing.T) {
	tgt := faulty.Wrap(func(q faulty.Correct) target.Queue {
		ctx, cancel := context.WithCancel(t.Context())
		go new(faulty.Bugs).Await(ctx.Done())
		return cancelling{q, cancel}
	})
	if result, err := provoke(t, tgt, 0); err != nil || len(result.Violations) > 0 {
		t.Errorf("got %q and %v", locatedIDs(result), err)
	}
}

func TestAWaitForAChannelFromOutsideIsNotAFinding(t *testing.T) {
	outside := make(chan struct{})
	result, err := provoke(t, faulty.Calling(func() { go new(faulty.Bugs).Await(outside) }), shortTimeout)
	wantNoVerdict(t, result, err, "Bugs.Await waits (chan receive)", "in the target's New")
}

func TestAWaitForIOIsNotAFinding(t *testing.T) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = writer.Close() })
	result, err := provoke(t, faulty.Calling(func() {
		_, _ = io.ReadAll(reader)
		new(faulty.Bugs).LockTwice() // The abandoned trace must not go on after its test.
	}), shortTimeout)
	wantNoVerdict(t, result, err, "waits", "replace real I/O")
}

func TestTheRuntimesPanicAboutABubbleIsNotAFinding(t *testing.T) {
	const message = "send on synctest channel from outside bubble"
	result, err := provoke(t, faulty.Calling(func() { panic(message) }), 0)
	wantNoVerdict(t, result, err, message, "in the target's New")
}

func TestASleepUnderAMutexIsNotAFinding(t *testing.T) {
	for name, sleep := range map[string]func(*faulty.Bugs){
		"in a call": func(b *faulty.Bugs) { go b.Doze(); b.SleepLocked(b.Visit) },
		"in the background": func(b *faulty.Bugs) {
			locked := make(chan struct{})
			go b.SleepLocked(func() { close(locked) })
			<-locked
			b.Visit()
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := provoke(t, faulty.Calling(func() { sleep(&faulty.Bugs{}) }), shortTimeout)
			wantNoVerdict(t, result, err, "Bugs.SleepLocked sleeps while it holds a mutex", "Bugs.Visit waits")
		})
	}
}
