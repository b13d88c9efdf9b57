package model

import (
	"math"
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// pod is a pod that the queue has been told of.
type pod struct {
	// object is the last version delivered.
	object
	// states are the possible ones. There is always at least one.
	states states
	// arrived is when the pod was added or last failed.
	arrived time.Duration
	// nominatedTo is the node reserved for the pod; assumedOn is the one it is being bound to.
	nominatedTo, assumedOn string
	// overdue says that the last move of the clock took the pod past its timeout.
	overdue bool
}

// place returns one of the pod's possible places. Whether a pod is queued, in
// flight, assumed or bound is never in doubt.
func (p *pod) place() trace.Place { return p.states[0].place }

// state is one possible state of a pod.
type state struct {
	slot
	// rejectors are the plugins that hold something against the pod; urgent
	// are those among them whose wake skips backoff.
	rejectors, urgent trace.Plugins
	// blame is the gate that last refused the pod, until it passes the gates.
	blame trace.Plugins
	news  news
}

// slot is a pod's standing in the pools.
type slot struct {
	stamp time.Duration
	// due is when backoff ends.
	due time.Duration
	// deadline is when the timeout must have woken a parked pod.
	deadline time.Duration
	// rejections counts all so far; errors counts those in a row.
	rejections, errors int32
	place              trace.Place
	// shut are the gates that were closed when the pod was last gated.
	shut trace.Plugins
}

// longAgo is the due time of a pod that owes no backoff.
const longAgo = time.Duration(math.MinInt64 / 2)

// news is what happened during an attempt, and counts when it fails.
type news struct {
	// heard are the plugins whose hints would wake the pod.
	heard trace.Plugins
	// woken says that the pod is woken whatever rejects it; unsure, that it may be.
	woken, unsure bool
}

func (s state) in(place trace.Place) state {
	s.place, s.deadline, s.shut = place, 0, 0
	return s
}

// states is a set of possible states.
type states []state

// allow adds a state. Of two that differ only in their deadline, the later one covers both.
func (set *states) allow(s state) {
	for i, other := range *set {
		deadline := max(s.deadline, other.deadline)
		if other.deadline = s.deadline; other == s {
			(*set)[i].deadline = deadline
			return
		}
	}
	*set = append(*set, s)
}

func (set states) some(test func(state) bool) bool { return slices.ContainsFunc(set, test) }

func (set states) every(test func(state) bool) bool {
	return !set.some(func(s state) bool { return !test(s) })
}

// change replaces each state of p by those that follow allows for it.
func (m *Model) change(p *pod, follow func(s state, next *states)) {
	m.spare = m.spare[:0]
	for _, s := range p.states {
		follow(s, &m.spare)
	}
	p.states, m.spare = m.spare, p.states
}

// moveTo puts p in a place, with no gates and no choice.
func (m *Model) moveTo(p *pod, place trace.Place) {
	m.change(p, func(s state, next *states) { next.allow(s.in(place)) })
}
