package run

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"sync/atomic"
	"time"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/internal/observation"
)

// threads calls the target, catches its panics and starts its pops. It implements ops.Threads. [suspect.role] looks for the names
// threads.guard and threads.Go in stacks, so rename them there too.
type threads struct {
	schedule
	watchdog
	// panic is the target's first panic.
	panic atomic.Pointer[observation.Crash]
	// fatalErr is the first error of the adapter or the suite. A trace with such an error has no verdict.
	fatalErr atomic.Pointer[error]
}

var errExited = errors.New("the adapter ended a call with t.Fatal, t.Skip or runtime.Goexit")

// guard runs a call into the target, and records a panic or a runtime.Goexit in it.
func (t *threads) guard(call func()) {
	returned := false
	defer func() {
		switch value := recover(); {
		case value != nil:
			t.notePanic(describePanic(value))
		case !returned:
			t.giveUp(errExited)
		}
	}()
	call()
	returned = true
}

// notePanic records a panic of the target. A panic that only synctest causes is recorded as an error, and not as a crash.
func (t *threads) notePanic(crash *observation.Crash) {
	if CrossedBubbles(crash.What) {
		t.giveUp(fmt.Errorf("%s; this is a limit of the suite, not a finding\n%s\n%s", crash.What, OutsideAdvice, crash.Stacks))
		return
	}
	t.panic.CompareAndSwap(nil, crash)
}

// runSuiteCode runs script and waits for it. It uses a new goroutine, since an adapter that calls t.Fatal ends the goroutine.
func (t *threads) runSuiteCode(script func()) {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer func() {
			if value := recover(); value != nil {
				t.giveUp(fmt.Errorf("a bug in queueconform or in a function in the target's Traits, not in the queue: panic: %v\n%s", value, debug.Stack()))
			}
		}()
		script()
	}()
	<-ended
}

// giveUp ends the trace with no verdict, if err is not nil. Only the first error is kept.
func (t *threads) giveUp(err error) {
	if err != nil {
		kept := err
		t.fatalErr.CompareAndSwap(nil, &kept)
	}
}

func (t *threads) err() error {
	if err := t.fatalErr.Load(); err != nil {
		return *err
	}
	return nil
}

func (t *threads) panicked() bool { return t.panic.Load() != nil }

// broken reports whether a panic or an error has ended the trace. The target may then have left a lock held.
func (t *threads) broken() bool { return t.panicked() || t.err() != nil }

// Go runs a pop on a new goroutine, since the pop may block.
func (t *threads) Go(call func()) {
	go t.guard(func() {
		t.popper.Store(interleave.GoroutineID())
		call()
	})
}

// sleep lets virtual time pass a minute at a time, so that the watchdog does not take a long advance for a hang.
func (t *threads) sleep(d time.Duration) {
	for ; d > 0; d -= time.Minute {
		time.Sleep(min(d, time.Minute))
		t.noteProgress()
	}
}

// relayedPanic is a value that an adapter panics with to pass on the crash of another goroutine.
type relayedPanic interface {
	// CrashStack returns the stack of the goroutine that crashed, in the format of [debug.Stack].
	CrashStack() string
}

// describePanic must be called by the deferred function that recovered the value, while the stack still shows the panic.
func describePanic(value any) *observation.Crash {
	stack := string(debug.Stack())
	if r, ok := value.(relayedPanic); ok {
		stack = r.CrashStack()
	}
	frame := FrameOfPanic(stack)
	return &observation.Crash{What: fmt.Sprint("panic: ", value), Where: frame.Name(), Line: frame.Position(), Stacks: targetsPart(stack)}
}

// targetsPart removes the suite's frames from both ends of a panic's stack, which leaves the target's frames.
func targetsPart(stack string) string {
	if _, rest, ok := strings.Cut(stack, "\npanic("); ok {
		stack = "panic(" + rest
	}
	stack, _, _ = strings.Cut(stack, "\n"+SuiteModule+"/internal/")
	return stack
}
