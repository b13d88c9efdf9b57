package keys

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// state is one possible state of a key. The zero value means that the queue does not hold the key.
type state struct {
	ready bool
	// since is the range of times at which a ready key may have become active. For a waiting key, it is the time of its failure.
	since span
	// timer is the pool in which the key waits until the time due. It is Gone if no timer is running.
	timer trace.Place
	due   time.Duration
	// priority is the priority of a ready or waiting key. popped is the priority that a key in flight was popped with.
	priority, popped int32
	// failures is the count that the backoff doubles with.
	failures int32
}

// span is a period of time that includes both of its ends.
type span struct{ from, until time.Duration }

func (s state) waits() bool { return s.timer != trace.Gone }

// madeReady returns the state after the key is added within the given period. A key that is already ready keeps its position.
func (s state) madeReady(when span) state {
	if !s.ready {
		s.ready, s.since = true, when
	}
	return s
}

// withTimer starts a timer. If a timer is already running, the one that fires earlier is kept.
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

func (s state) withoutFailures() state {
	s.failures = 0
	return s
}

// taken returns the state after the key is popped.
func (s state) taken() state {
	s.ready, s.since, s.popped = false, span{}, s.priority
	if !s.waits() {
		s.priority = 0
	}
	return s
}

// discarded returns the state after a stale key is popped and its attempt is ended at once with success.
func (s state) discarded() state {
	s = s.taken().withoutFailures()
	s.popped = 0
	return s
}

// placeOf returns the place of a key in state s. A ready key is active even if it also has a timer running.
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

// allow adds a state. If an existing state differs from it only in since, the two are merged by widening that period.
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

// change replaces each state s with next(s).
func (ss *states) change(next func(state) state) {
	before := *ss
	*ss = before[:0]
	for _, s := range before {
		ss.allow(next(s))
	}
}

// mayChange keeps each state s, and also adds next(s).
func (ss *states) mayChange(next func(state) state) {
	for i := range len(*ss) {
		ss.allow(next((*ss)[i]))
	}
}

// keep removes the states for which fits is false. If that would remove them all, it changes nothing and returns false.
func (ss *states) keep(fits func(state) bool) bool {
	if !ss.some(fits) {
		return false
	}
	*ss = slices.DeleteFunc(*ss, func(s state) bool { return !fits(s) })
	return true
}

// some and every are written as simple loops so that the compiler inlines them.
func (ss states) some(test func(state) bool) bool {
	for _, s := range ss {
		if test(s) {
			return true
		}
	}
	return false
}

func (ss states) every(test func(state) bool) bool {
	for _, s := range ss {
		if !test(s) {
			return false
		}
	}
	return true
}

func isReady(s state) bool { return s.ready }
