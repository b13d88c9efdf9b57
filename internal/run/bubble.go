package run

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/internal/observation"
)

// lifecycle is how a bubble starts and stops the target. The executors for a queue and for a whole system implement it.
type lifecycle interface {
	// open constructs the target. begin is called once the target is at rest, just before the first step.
	open() error
	begin()
	// close is called even if open failed. inspect then records what the target left behind, such as a blocked pop.
	close()
	inspect(*observation.Ending)
}

// inBubble constructs the target in a synctest bubble, calls script to take steps on it, and closes it. An error means that there
// is no verdict: the target could not be constructed, or the adapter or the suite has a bug.
//
// If the ending is Abandoned, script may still be running, so the caller must not read anything that script writes.
func inBubble(t *testing.T, threads *threads, hangTimeout time.Duration, s lifecycle, script func()) (observation.Ending, error) {
	b := &bubble{lifecycle: s, threads: threads, hangTimeout: hangTimeout}
	failedBefore, races := Failed(t), interleave.RaceReports()
	// A context creates its Done channel on first use. If that happened inside a bubble, the next bubble to use it would crash.
	t.Context().Done()
	finished := make(chan struct{})
	// The bubble gets its own goroutine, which we can abandon if the target hangs, and which t.FailNow can end after a data race.
	go func() {
		defer close(finished)
		defer b.recoverDeadlock()
		synctest.Test(t, func(*testing.T) {
			// Package testing has just checked for data races, and may have failed the test for a race in an earlier trace.
			forgiveRaces(t, failedBefore)
			b.failedAtStart = Failed(t)
			b.id.Store(int64(currentBubble()))
			b.threads.runSuiteCode(func() { b.play(script) })
			b.threads.runSuiteCode(b.shutDown)
			b.returned, b.failedAtEnd = true, Failed(t)
		})
	}()
	if !b.threads.watch(finished, b.timeout) {
		return b.abandon()
	}
	b.ending.Panic, b.ending.Raced = b.threads.panic.Load(), interleave.RaceReports() > races
	if !b.returned {
		b.failedAtEnd = Failed(t)
	}
	forgiveRaces(t, b.failedAtEnd)
	if b.failedAtEnd && !b.failedAtStart {
		b.threads.giveUp(errors.New("the adapter failed the test with t.Error"))
	}
	return b.ending, b.threads.err()
}

// bubble is one instance of the target, from its construction until after its Close.
type bubble struct {
	lifecycle
	threads     *threads
	hangTimeout time.Duration
	ending      observation.Ending
	// closed is set once the target has been closed and has had time to end its goroutines.
	closed bool
	// returned is set at the end of the function given to synctest.Test. A data race fails the test only after that point.
	returned                   bool
	failedAtStart, failedAtEnd bool
	// id holds the bubbleID. It is atomic because the watchdog reads it from outside the bubble.
	id atomic.Int64
}

func (b *bubble) identity() bubbleID { return bubbleID(b.id.Load()) }

// play constructs the target, waits for the next whole second of virtual time, and calls script.
func (b *bubble) play(script func()) {
	b.threads.guard(func() { b.threads.giveUp(b.open()) })
	if b.threads.broken() {
		return
	}
	time.Sleep(time.Until(time.Now().Add(time.Second - 1).Truncate(time.Second)))
	synctest.Wait()
	b.threads.guard(b.begin)
	b.threads.enterSuite()
	script()
}

// shutDown closes the target, and lets a minute of virtual time pass so that its sleeping goroutines can exit.
func (b *bubble) shutDown() {
	b.threads.enterTarget()
	b.threads.guard(b.close)
	b.threads.sleep(time.Minute)
	if !b.threads.broken() {
		b.inspect(&b.ending)
	}
	b.closed = true
}

// recoverDeadlock recovers synctest's panic about goroutines that are blocked for ever: a leak after Close, or a hang before it.
func (b *bubble) recoverDeadlock() {
	if recover() == nil || b.ending.PopBlocked || b.threads.broken() {
		return
	}
	if b.closed {
		b.ending.Leaks = leaksIn(b.identity())
	} else {
		b.ending.Hang = sampleBubble(b.identity()).hang("every goroutine blocked")
	}
}

// timeout returns how long the bubble may make no progress before it is abandoned. That depends on whose code is running.
func (b *bubble) timeout() time.Duration {
	timeout := cmp.Or(b.hangTimeout, 5*time.Second)
	switch {
	case b.threads.inSuite.Load():
		return suiteTimeout
	case b.threads.broken():
		return min(timeout, 5*pollInterval)
	default:
		return timeout
	}
}

// abandon gives up on a stuck bubble and works out the cause. The bubble's goroutines still run, so it reads only atomic fields.
func (b *bubble) abandon() (observation.Ending, error) {
	ending := observation.Ending{Abandoned: true, Panic: b.threads.panic.Load()}
	switch {
	case b.threads.inSuite.Load():
		b.threads.giveUp(fmt.Errorf("the suite spent over %s on one step, which is a bug in queueconform and not in the target\n%s", suiteTimeout, sampleBubble(b.identity()).text()))
	case ending.Panic == nil:
		stuck := sampleBubble(b.identity())
		if err := stuck.virtualTimeError(); err != nil {
			b.threads.giveUp(err)
		} else {
			ending.Hang = stuck.hang("no progress")
		}
	}
	return ending, b.threads.err()
}

// crossing matches the runtime's errors about a value used across bubbles. Some are panics in Go 1.25, and fatal in later releases.
var crossing = regexp.MustCompile(`^(panic|fatal error): .*(synctest \w+ (accessed )?from outside bubble|WaitGroup\.Add called from .*synctest bubble)`)

// CrossedBubbles reports whether the first line of a crash says that a channel, timer or WaitGroup was used both inside and outside
// a bubble. The same code is correct in production, so such a crash is not a finding.
func CrossedBubbles(message string) bool { return crossing.MatchString(message) }

// OutsideAdvice tells the user how to fix a target that does real I/O, or shares a channel or timer between traces.
const OutsideAdvice = "each trace runs in virtual time, in a testing/synctest bubble of its own; " +
	"create every channel, timer, WaitGroup and context in the target's New, not once per process, and replace real I/O with a fake"
