package run

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/internal/observation"
)

// threads runs the goroutines on which the target is called. It implements caller.Threads.
type threads struct {
	schedule
	watchdog
	// panic is the target's first.
	panic atomic.Pointer[observation.Crash]
	// fault is the first of the adapter or the suite. It leaves the trace with no verdict.
	fault atomic.Pointer[error]
}

var errExited = errors.New("the adapter ended a call with t.Fatal, t.Skip or runtime.Goexit")

// guard calls into the target, and keeps its first panic.
func (t *threads) guard(call func()) {
	returned := false
	defer func() {
		switch value := recover(); {
		case value != nil:
			t.keep(describePanic(value))
		case !returned:
			t.giveUp(errExited)
		}
	}()
	call()
	returned = true
}

// keep notes a panic of the target, unless the runtime raised it only because of the bubble.
func (t *threads) keep(crash *observation.Crash) {
	if CrossedBubbles(crash.What) {
		t.giveUp(fmt.Errorf("%s; that is no finding\n%s\n%s", crash.What, OutsideAdvice, crash.Stacks))
		return
	}
	t.panic.CompareAndSwap(nil, crash)
}

// apart runs the suite's own code, and waits for it. It takes a goroutine, since an adapter may end that.
func (t *threads) apart(script func()) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer func() {
			if value := recover(); value != nil {
				t.giveUp(fmt.Errorf("a fault of the suite or of a function among the traits, not of the queue: panic: %v\n%s", value, debug.Stack()))
			}
		}()
		script()
	}()
	<-ended
}

// giveUp keeps err, unless it is nil or comes after another.
func (t *threads) giveUp(err error) {
	if err != nil {
		kept := err
		t.fault.CompareAndSwap(nil, &kept)
	}
}

func (t *threads) err() error {
	if fault := t.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

func (t *threads) panicked() bool { return t.panic.Load() != nil }

// broken reports whether a call has been cut short, and so may have left a lock held.
func (t *threads) broken() bool { return t.panicked() || t.err() != nil }

// Go is how a pop starts.
func (t *threads) Go(call func()) {
	go t.guard(func() {
		t.popper.Store(interleave.Self())
		call()
	})
}

// sleep goes a minute at a time, to show the watchdog that a long advance is getting somewhere.
func (t *threads) sleep(d time.Duration) {
	for ; d > 0; d -= time.Minute {
		time.Sleep(min(d, time.Minute))
		t.beat()
	}
}
