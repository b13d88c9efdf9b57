package keys

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// state is one way that a key may stand in the queue. The zero value is that of a key that the queue does not know.
type state struct {
	ready bool
	// since holds the times from which a ready key may count as active. For any other it is that of its failure.
	since span
	// timer is the pool that the key waits in until it is due, or Gone if no timer runs.
	timer trace.Place
	due   time.Duration
	// priority is that of a key that is ready or waits, and popped that of its open attempt.
	priority, popped int32
	// failures is the count that backoff grows with.
	failures int32
}

// span is a stretch of time, with both of its ends.
type span struct{ from, until time.Duration }

func (s state) waits() bool { return s.timer != trace.Gone }

// madeReady returns the state of a key that has been added at some time. One that is ready keeps its turn.
func (s state) madeReady(when span) state {
	if !s.ready {
		s.ready, s.since = true, when
	}
	return s
}

// withTimer starts a timer. Of two, the earlier one counts.
func (s state) withTimer(pool trace.Place, due time.Duration) state {
	if !s.waits() || due < s.due {
		s.timer, s.due = pool, due
	}
	return s
}

func (s state) withoutTimer() state {
	s.timer, s.due = trace.Gone, 0
	return s
}

func (s state) forgiven() state {
	s.failures = 0
	return s
}

// taken returns the state of a key that a pop has taken.
func (s state) taken() state {
	s.ready, s.since, s.popped = false, span{}, s.priority
	if !s.waits() {
		s.priority = 0
	}
	return s
}

// discarded returns the state of a key whose attempt has ended with success as soon as it began.
func (s state) discarded() state {
	s = s.taken().forgiven()
	s.popped = 0
	return s
}

// placeOf returns where a key is. One that is ready and waits too is active.
func (k *key) placeOf(s state) trace.Place {
	switch {
	case k.inFlight:
		return trace.InFlight
	case s.ready:
		return trace.Active
	default:
		return s.timer
	}
}

// states is the set of a key's possible states. It is never empty.
type states []state

// allow adds a state. One that differs from another only in its span widens that.
func (ss *states) allow(s state) {
	for i, other := range *ss {
		wide := span{min(s.since.from, other.since.from), max(s.since.until, other.since.until)}
		other.since = s.since
		if other == s {
			(*ss)[i].since = wide
			return
		}
	}
	*ss = append(*ss, s)
}

// change replaces each state by the one that follows it.
func (ss *states) change(next func(state) state) {
	before := *ss
	*ss = before[:0]
	for _, s := range before {
		ss.allow(next(s))
	}
}

// mayChange keeps each state, and adds the one that may follow it.
func (ss *states) mayChange(next func(state) state) {
	for i := range len(*ss) {
		ss.allow(next((*ss)[i]))
	}
}

// keep strikes out all other states. If none is left it reports false, and changes nothing.
func (ss *states) keep(fits func(state) bool) bool {
	if !ss.some(fits) {
		return false
	}
	*ss = slices.DeleteFunc(*ss, func(s state) bool { return !fits(s) })
	return true
}

// some and every are loops of their own, so that the compiler inlines them.
func (ss states) some(such func(state) bool) bool {
	for _, s := range ss {
		if such(s) {
			return true
		}
	}
	return false
}

func (ss states) every(such func(state) bool) bool {
	for _, s := range ss {
		if !such(s) {
			return false
		}
	}
	return true
}

func isReady(s state) bool { return s.ready }
