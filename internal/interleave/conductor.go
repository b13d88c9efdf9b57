package interleave

import (
	"cmp"
	"runtime"
	"slices"
	"sync"
	"testing/synctest"
	"time"
)

// mostStops ends the conducting of calls that spin, and would keep the one that they wait for from running.
const mostStops = 20_000

// conductor lets the goroutines of a bubble run one at a time.
type conductor struct {
	self     uint64
	bubble   uintptr
	arrivals chan *stop
	// stopped holds the goroutines that wait, in the order of their threads.
	stopped []*stop
	threads threads
	log     log
}

// Conduct makes calls at once after a delay, and returns the turns that they and the target's
// own goroutines took. Name may name one of those, or return "". The build must have yield points.
func Conduct(plan Plan, delay time.Duration, calls []Call, name func(goroutine uint64) string) []Turn {
	c := &conductor{arrivals: make(chan *stop, len(calls)), threads: threads{ofGoroutine: map[uint64]*thread{}, name: name}}
	c.self, c.bubble = goroutine()
	active.Store(c)
	// The timers that fall due now come to their first yield points too.
	time.Sleep(delay)
	var running sync.WaitGroup
	for _, call := range calls {
		start := &stop{what: atStart, resume: make(chan bool), thread: c.threads.add(call.Name)}
		running.Go(func() {
			start.goroutine = Self()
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

// await waits for the conductor's word, and reports whether it still conducts.
func (c *conductor) await(s *stop) (conducts bool) {
	s.handOver()
	unseen(func() {
		c.arrivals <- s
		conducts = <-s.resume
	})
	return conducts
}

// conduct returns when no goroutine waits for it.
func (c *conductor) conduct(plan Plan) {
	for stops := 0; c.gather() && stops < mostStops; {
		ready := slices.DeleteFunc(slices.Clone(c.stopped), func(s *stop) bool { return !c.canGo(s) })
		if len(ready) == 0 {
			// A lock is held outside the bubble, or this is a deadlock and the watchdog's business.
			runtime.Gosched()
			continue
		}
		stops++
		if i := slices.IndexFunc(ready, (*stop).isNoChoice); i >= 0 {
			c.release(ready[i])
			continue
		}
		next := plan.pick(ready)
		c.log.note(next, ready, c.stopped)
		c.release(next)
	}
}

// gather waits until all is at rest, and takes in the goroutines that have stopped. It reports whether any wait.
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

// canGo reports whether a goroutine would get the lock that it wants. As with a sync.RWMutex, a writer that waits holds up new readers.
func (c *conductor) canGo(s *stop) bool {
	if s.lock == nil {
		return true
	}
	behindWriter := s.writer != nil && !isFree(s.writer) && slices.ContainsFunc(c.stopped, func(other *stop) bool { return other.lock == s.writer })
	return !behindWriter && isFree(s.lock)
}

func isFree(l lock) (free bool) {
	unseen(func() {
		if free = l.TryLock(); free {
			l.Unlock()
		}
	})
	return free
}

func (c *conductor) release(s *stop) {
	c.stopped = slices.DeleteFunc(c.stopped, func(other *stop) bool { return other == s })
	unseen(func() { s.resume <- true })
}
