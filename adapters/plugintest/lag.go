package plugintest

import (
	"time"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// lag holds back the scheduler's watch of one kind, the plugins' own watches, or every attempt, until a catch-up step.
func (c *cluster) lag(what string) (applied bool) {
	switch what {
	case lagAttempt:
		return c.attempts.beforeEnd.Hold()
	case lagPostFilter:
		return c.attempts.beforePostFilter.Hold()
	case lagPlugins:
		return c.server.HoldPlugins()
	default:
		return c.server.Hold(c.kinds[what].Describe().Resource)
	}
}

func (c *cluster) lagHandler(step, whose string) (applied bool) {
	return c.handlers.hold(handlerGroup{apiserver.KindOf(c.kinds[step].Describe().Example), whose == lagPlugins})
}

// holding reports whether a step is holding back a watch, a handler, an attempt or a write.
func (c *cluster) holding() bool {
	return c.server.Holding() || c.handlers.holding() || c.attempts.beforeEnd.Holding() || c.attempts.beforePostFilter.Holding() || len(c.faults.Held()) > 0
}

// catchUp ends everything that is held back now. A write that is held only as a result stays held until the next catch-up.
func (c *cluster) catchUp() (applied bool) {
	applied, writes := c.holding(), len(c.faults.Held())
	c.callDelayedHandlers()
	c.server.Release()
	// Deliver first, so that the changes arrive while a held write or attempt is still in flight.
	c.deliverAll()
	for range writes {
		c.faults.Release()
		c.deliverAll()
	}
	c.attempts.beforePostFilter.Release()
	c.attempts.beforeEnd.Release()
	return applied
}

func (c *cluster) callDelayedHandlers() {
	var carried []event
	for delayed, ok := c.handlers.next(); ok; delayed, ok = c.handlers.next() {
		events := c.eventsOf(func() {
			go delayed.call() // A handler may wait for a timer, or try to exit.
			c.waitUntilAtRest()
		})
		if carried = append(carried, events...); delayed.cause != nil && !delayed.cause.StartsRemoval() {
			delayed.cause.events, carried = append(delayed.cause.events, carried...), nil
			c.tracker.observe(delayed.cause)
		}
	}
}

// relist ends the lag of the watches by breaking them. Their informers list again, and report each missed deletion as a tombstone.
func (c *cluster) relist() (applied bool) {
	if !c.server.Holding() || len(c.server.Pending()) == 0 {
		return false
	}
	var missed []*write
	change := severalWrites
	c.handlers.setCurrent(&write{Write: change.Write, ambiguous: true})
	events := c.eventsOf(func() {
		for _, w := range c.server.Expire() {
			if dropped := c.writes.of(w); !w.StartsRemoval() && dropped.isRelevant() {
				missed = append(missed, dropped)
			}
		}
		// An informer waits for a random time first. Sleeping for longer than that makes the step take the same time in every run.
		for end := time.Now().Add(time.Minute); c.server.Relisting() && time.Now().Before(end); {
			time.Sleep(4 * time.Second)
			c.waitUntilAtRest()
		}
	})
	if len(missed) == 1 {
		change = missed[0]
		change.events = append(change.events, events...)
	}
	c.tracker.observe(change)
	return true
}
