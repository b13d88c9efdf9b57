package execute

import (
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/observation"
)

// threads runs the goroutines on which the target is called. It implements caller.Threads.
type threads struct {
	schedule
	// The watchdog reads these from outside the bubble.
	beats atomic.Int64
	panic atomic.Pointer[observation.Crash]
}

// guard calls into the target, and keeps its first panic.
func (t *threads) guard(call func()) {
	defer func() {
		if value := recover(); value != nil {
			t.panic.CompareAndSwap(nil, &observation.Crash{What: fmt.Sprint("panic: ", value), Stacks: string(debug.Stack())})
		}
	}()
	call()
}

func (t *threads) panicked() bool { return t.panic.Load() != nil }

func (t *threads) Go(call func()) { go t.guard(call) }

// race makes calls at once, as the schedule interleaves them, and waits for the queue to come to rest.
func (t *threads) race(delay time.Duration, calls []func()) {
	end := t.interleave(len(calls))
	defer end()
	var running sync.WaitGroup
	for i, call := range calls {
		running.Go(func() {
			time.Sleep(delay)
			t.await(i)
			call()
		})
	}
	running.Wait()
	synctest.Wait()
}

// sleep goes a minute at a time, to show the watchdog that a long advance is getting somewhere.
func (t *threads) sleep(d time.Duration) {
	for ; d > 0; d -= time.Minute {
		time.Sleep(min(d, time.Minute))
		t.beats.Add(1)
	}
}
