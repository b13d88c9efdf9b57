package run

import (
	"cmp"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/observation"
)

// subject is a queue or a whole system, as its bubble sees it.
type subject interface {
	// open constructs it, and begin is called once it is at rest, just before the first step.
	open() error
	begin()
	// close is called whether or not open succeeded. Then inspect adds to the ending what the subject has left behind.
	close()
	inspect(*observation.Ending)
}

// inBubble constructs a subject in a synctest bubble, lets a script take steps on it, and closes it.
// An error says that there is no verdict: no queue could be constructed, or the adapter or the suite is at fault.
//
// If the ending is Abandoned the script may still be running, and what it writes must not be read.
func inBubble(t *testing.T, threads *threads, hangTimeout time.Duration, s subject, script func()) (observation.Ending, error) {
	b := &bubble{subject: s, threads: threads, hangTimeout: hangTimeout}
	failedBefore, races := Failed(t), raceReports()
	// A context makes its channel on first use. Made in one bubble, it would crash the next that derives a context from it.
	t.Context().Done()
	finished := make(chan struct{})
	// A goroutine of its own can be abandoned, and can take the FailNow that follows a data race.
	go func() {
		defer close(finished)
		defer b.recoverDeadlock()
		synctest.Test(t, func(*testing.T) {
			// Package testing has just looked for races since the last trace.
			forgiveRaces(t, failedBefore)
			b.failedAtStart = Failed(t)
			b.id.Store(int64(CurrentBubble()))
			b.threads.apart(func() { b.play(script) })
			b.threads.apart(b.shutDown)
			b.returned, b.failedAtEnd = true, Failed(t)
		})
	}()
	if !b.threads.watch(finished, b.patience) {
		return b.abandon()
	}
	b.ending.Panic, b.ending.Raced = b.threads.panic.Load(), raceReports() > races
	if !b.returned {
		b.failedAtEnd = Failed(t)
	}
	forgiveRaces(t, b.failedAtEnd)
	if b.failedAtEnd && !b.failedAtStart {
		b.threads.giveUp(errors.New("the adapter failed the test with t.Error"))
	}
	return b.ending, b.threads.err()
}

// bubble is the life of one queue, from before its first step to after its last.
type bubble struct {
	subject
	threads     *threads
	hangTimeout time.Duration
	ending      observation.Ending
	// shut says that the queue has been closed, and has had time to end its goroutines.
	shut bool
	// returned says that the bubble's function got to its end. Only after that does a data race fail the test.
	returned                   bool
	failedAtStart, failedAtEnd bool
	// id is the Bubble. The watchdog reads it from outside.
	id atomic.Int64
}

func (b *bubble) identity() Bubble { return Bubble(b.id.Load()) }

// play constructs the queue, and starts the script on a whole second.
func (b *bubble) play(script func()) {
	b.threads.guard(func() { b.threads.giveUp(b.open()) })
	if b.threads.broken() {
		return
	}
	time.Sleep(time.Until(time.Now().Add(time.Second - 1).Truncate(time.Second)))
	synctest.Wait()
	b.threads.guard(b.begin)
	b.threads.toScript()
	script()
}

// shutDown closes the queue, and gives goroutines that are asleep time to notice.
func (b *bubble) shutDown() {
	b.threads.toTarget()
	b.threads.guard(b.close)
	b.threads.sleep(time.Minute)
	if !b.threads.broken() {
		b.inspect(&b.ending)
	}
	b.shut = true
}

// recoverDeadlock takes synctest's complaint that goroutines are blocked for good.
func (b *bubble) recoverDeadlock() {
	if recover() == nil || b.ending.PopBlocked || b.threads.broken() {
		return
	}
	if b.shut {
		b.ending.Leaks = leaksIn(b.identity())
	} else {
		b.ending.Hang = examine(b.identity()).hang("every goroutine blocked")
	}
}

// patience returns how long the bubble may stand still, as things are now.
func (b *bubble) patience() time.Duration {
	patience := cmp.Or(b.hangTimeout, 5*time.Second)
	switch {
	case b.threads.thinking.Load():
		return ownPatience
	case b.threads.broken():
		return min(patience, 5*lookInterval)
	default:
		return patience
	}
}

// abandon reads only what is safe to read while the bubble lives on.
func (b *bubble) abandon() (observation.Ending, error) {
	ending := observation.Ending{Abandoned: true, Panic: b.threads.panic.Load()}
	switch {
	case b.threads.thinking.Load():
		b.threads.giveUp(fmt.Errorf("a fault of the suite, not of the queue: one step took it over %s\n%s", ownPatience, examine(b.identity()).text()))
	case ending.Panic == nil:
		stuck := examine(b.identity())
		if err := stuck.excuse(); err != nil {
			b.threads.giveUp(err)
		} else {
			ending.Hang = stuck.hang("no progress")
		}
	}
	return ending, b.threads.err()
}
