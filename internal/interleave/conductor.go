package interleave

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"testing/synctest"
	"time"
)

// maxStops limits the stops in a batch. After that the calls run freely, so that a busy loop cannot starve the call it waits for.
const maxStops = 20_000

// conductor lets the goroutines of a bubble run one at a time.
type conductor struct {
	self     uint64
	bubble   uintptr
	arrivals chan *stop
	// stopped holds the goroutines that wait for their turn, sorted by the rank of their threads.
	stopped []*stop
	threads threads
	log     turnLog
}

// Conduct starts calls after a delay, and lets them and the target's background goroutines run one at a time, as plan decides. It
// returns the turns that were taken. name may give a background goroutine a name, or return "" for the default. Call Conduct in a
// synctest bubble, and only if [HasYieldPoints] is true.
func Conduct(plan Plan, delay time.Duration, calls []Call, name func(goroutine uint64) string) []Turn {
	c := &conductor{arrivals: make(chan *stop, len(calls)), threads: threads{ofGoroutine: map[uint64]*thread{}, name: name}}
	c.self, c.bubble = goroutine()
	active.Store(c)
	// The conductor is already active, so goroutines whose timers fire during the delay stop at their first yield point too.
	time.Sleep(delay)
	var running sync.WaitGroup
	for _, call := range calls {
		start := &stop{what: atStart, resume: make(chan bool), thread: c.threads.add(call.Name)}
		running.Go(func() {
			start.goroutine = GoroutineID()
			c.await(start)
			call.Run()
		})
	}
	c.conduct(plan)
	active.Store(nil)
	for _, s := range c.stopped {
		s.resume <- false
	}
	running.Wait()
	return c.log.turns
}

// await blocks the calling goroutine until the conductor resumes it. It returns false if the goroutines no longer take turns.
func (c *conductor) await(s *stop) (conducts bool) {
	s.handOver()
	hideSync(func() {
		c.arrivals <- s
		conducts = <-s.resume
	})
	return conducts
}

// conduct resumes one stopped goroutine at a time, until none is left or maxStops is reached.
func (c *conductor) conduct(plan Plan) {
	for stops := 0; c.gather() && stops < maxStops; {
		ready := slices.DeleteFunc(slices.Clone(c.stopped), func(s *stop) bool { return !c.canGo(s) })
		if len(ready) == 0 {
			// Every goroutine wants a lock that is held. Its holder is outside the bubble, or the watchdog will report a deadlock.
			runtime.Gosched()
			continue
		}
		stops++
		if i := slices.IndexFunc(ready, (*stop).notYieldPoint); i >= 0 {
			c.release(ready[i])
			continue
		}
		next := plan.pick(ready)
		c.log.note(next, ready, c.stopped)
		c.release(next)
	}
}

// gather waits until the bubble is at rest, and adds the newly stopped goroutines to c.stopped. It reports whether any are stopped.
func (c *conductor) gather() bool {
	var arrived []*stop
	for synctest.Wait(); len(c.arrivals) > 0; synctest.Wait() {
		for len(c.arrivals) > 0 {
			s := <-c.arrivals
			s.takeOver()
			arrived = append(arrived, s)
		}
	}
	c.threads.identify(arrived)
	c.stopped = append(c.stopped, arrived...)
	slices.SortStableFunc(c.stopped, func(a, b *stop) int { return cmp.Compare(a.rank(), b.rank()) })
	return len(c.stopped) > 0
}

// canGo reports whether a stopped goroutine would get the lock that it wants. As in sync.RWMutex, a waiting writer blocks readers.
func (c *conductor) canGo(s *stop) bool {
	if s.lock == nil {
		return true
	}
	behindWriter := s.writer != nil && !isFree(s.writer) && slices.ContainsFunc(c.stopped, func(other *stop) bool { return other.lock == s.writer })
	return !behindWriter && isFree(s.lock)
}

func isFree(l lock) (free bool) {
	hideSync(func() {
		if free = l.TryLock(); free {
			l.Unlock()
		}
	})
	return free
}

func (c *conductor) release(s *stop) {
	c.stopped = slices.DeleteFunc(c.stopped, func(other *stop) bool { return other == s })
	hideSync(func() { s.resume <- true })
}
