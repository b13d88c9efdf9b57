package model

import (
	"math"
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// state is one possible state of a pod.
type state struct {
	queueingParams
	rejectors, pendingPlugins trace.Plugins
	// gatingPlugin is the gate that last refused the pod. It is cleared when the pod passes the gates.
	gatingPlugin  trace.Plugins
	duringAttempt inFlightEvents
	// parkedByError says that no plugin has rejected the pod, so that any event wakes it. See [Traits.ErrorsPark].
	parkedByError bool
}

// queueingParams is the part of a state that the members of an entry share.
type queueingParams struct {
	timestamp time.Duration
	// backoffEnd is when the backoff from the last failure ends.
	backoffEnd time.Duration
	// timeout is the period in which the timeout will next wake a parked pod.
	timeout window
	// rejections counts all rejections (UnschedulableCount), and errors counts consecutive errors (ConsecutiveErrorsCount).
	// attempts counts both, but only if the trait Backoff can read it.
	rejections, errors, attempts int32
	place                        trace.Place
	// gatedBy holds the gates that were closed for the pod, or for any member of its entry, when it was last refused.
	gatedBy trace.Plugins
	// flushed says that the timeout woke the pod, and that it has not failed or been gated since (WasFlushedFromUnschedulable).
	flushed bool
	// tolerated says that this state is accepted but not required. The package comment explains the difference.
	tolerated bool
}

// longAgo is the backoffEnd of a pod that has no backoff.
const longAgo = time.Duration(math.MinInt64 / 2)

func (s state) in(place trace.Place) state {
	s.place, s.timeout, s.gatedBy = place, window{}, 0
	return s
}

// tolerated returns s marked as only tolerated. The states that are derived from it inherit the flag.
func tolerated(s state) state {
	s.tolerated = true
	return s
}

// states is a set of possible states.
type states []state

// require adds an outcome that the contract asks for.
func (set *states) require(s state) { set.add(s) }

// tolerate adds an outcome that the contract does not ask for, but accepts.
func (set *states) tolerate(s state) { set.add(tolerated(s)) }

// add adds a state. To keep the set small, it merges states that differ only in their timeout windows, if the windows overlap.
func (set *states) add(s state) {
	for i, other := range *set {
		twin := &(*set)[i]
		other.timeout, other.tolerated = s.timeout, s.tolerated
		if other == s && twin.timeout.overlaps(s.timeout) {
			twin.timeout = twin.timeout.union(s.timeout)
			twin.tolerated = twin.tolerated && s.tolerated
			return
		}
	}
	*set = append(*set, s)
}

// ruleOut removes the impossible states.
// If only tolerated states remain, the queue must be in one of them, so they become required.
func (set *states) ruleOut(impossible func(state) bool) {
	*set = slices.DeleteFunc(*set, impossible)
	if set.every(func(s state) bool { return s.tolerated }) {
		for i := range *set {
			(*set)[i].tolerated = false
		}
	}
}

// keepFirst chooses one of the possible states. Play uses it, since it has no real queue to observe.
func (set *states) keepFirst() {
	*set = (*set)[:1]
	(*set)[0].tolerated = false
}

// some and every are written as simple loops so that the compiler inlines them and their test functions.
func (set states) some(test func(state) bool) bool {
	for i := range set {
		if test(set[i]) {
			return true
		}
	}
	return false
}

func (set states) every(test func(state) bool) bool {
	for i := range set {
		if !test(set[i]) {
			return false
		}
	}
	return true
}

// change replaces each possible state of p with the states that rule adds to next for it.
func (m *Model) change(p *pod, rule func(s state, next *states)) {
	m.spare = m.spare[:0]
	for _, s := range p.states {
		rule(s, &m.spare)
	}
	p.states, m.spare = m.spare, p.states
	m.scheduleTimers(p)
}

// moveTo puts p in a place without running the gates.
func (m *Model) moveTo(p *pod, place trace.Place) {
	m.change(p, func(s state, next *states) { next.require(s.in(place)) })
}
