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
	// blame is the gate that last refused the pod, until it passes the gates.
	blame trace.Plugins
	heard inFlightEvents
}

// queueingParams is the part of a state that the members of an entry share.
type queueingParams struct {
	stamp time.Duration
	// due is when backoff ends.
	due time.Duration
	// timeout is when time next wakes a parked pod.
	timeout window
	// rejections counts all so far (UnschedulableCount); errors counts those in a row (ConsecutiveErrorsCount).
	rejections, errors int32
	place              trace.Place
	// gatedBy are the gates that were closed, for any member, when a gated pod was last refused.
	gatedBy trace.Plugins
	// flushed says that the timeout has woken the pod, and nothing has refused it since (WasFlushedFromUnschedulable).
	flushed bool
	// tolerated says that only a tolerance leads to this state.
	tolerated bool
}

// longAgo is the due time of a pod that owes no backoff.
const longAgo = time.Duration(math.MinInt64 / 2)

func (s state) in(place trace.Place) state {
	s.place, s.timeout, s.gatedBy = place, window{}, 0
	return s
}

// tolerated marks a state, and so all that the rules make of it, as only tolerated.
func tolerated(s state) state {
	s.tolerated = true
	return s
}

// states is a set of possible states.
type states []state

// require adds an outcome that the contract asks for.
func (set *states) require(s state) { set.add(s) }

// tolerate adds an outcome that is only accepted as well.
func (set *states) tolerate(s state) { set.add(tolerated(s)) }

// add keeps the set small: two states that differ only in their timeouts become one, if those overlap.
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

// strike removes the states that have turned out impossible. If that leaves
// only tolerated ones, the queue has taken that way and is held to it.
func (set *states) strike(impossible func(state) bool) {
	*set = slices.DeleteFunc(*set, impossible)
	if set.every(func(s state) bool { return s.tolerated }) {
		for i := range *set {
			(*set)[i].tolerated = false
		}
	}
}

// keepFirst settles on one state, where no real queue does.
func (set *states) keepFirst() {
	*set = (*set)[:1]
	(*set)[0].tolerated = false
}

// some and every are plain loops, which the compiler inlines with their tests.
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

// change replaces each state of p by those that a rule requires or tolerates after it.
func (m *Model) change(p *pod, rule func(s state, next *states)) {
	m.spare = m.spare[:0]
	for _, s := range p.states {
		rule(s, &m.spare)
	}
	p.states, m.spare = m.spare, p.states
	m.setAlarm(p)
}

// moveTo puts p in a place, with no gates and no choice.
func (m *Model) moveTo(p *pod, place trace.Place) {
	m.change(p, func(s state, next *states) { next.require(s.in(place)) })
}
