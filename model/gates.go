package model

import (
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// The quota gate closes and opens with no event, so the queue learns of it only when it runs the gates.

func (m *Model) overQuota(step *trace.Step) bool { return m.cluster.overQuota[step.Pod] }

func (m *Model) withinQuota(step *trace.Step) bool { return !m.overQuota(step) }

func (m *Model) gate(step *trace.Step) { m.cluster.overQuota[step.Pod] = true }

func (m *Model) ungate(step *trace.Step) { delete(m.cluster.overQuota, step.Pod) }

// closedGates are the gates that stand in a pod's way.
type closedGates struct {
	// own are closed for the pod itself, and entry for any member of its entry.
	own, entry trace.Plugins
	// forAnother says that some are closed for another member, after which a queue need not ask about this one.
	forAnother bool
}

// closedFor returns the gates that would refuse p now.
func (m *Model) closedFor(p *pod) trace.Plugins {
	if m.traits.NoGates {
		return 0
	}
	return contract.GateInputs{SchedulingGates: p.schedulingGates, HoldLabel: p.holdLabel, OverQuota: m.cluster.overQuota[p.name]}.Closed()
}

// gatesOf is for a pod in no group.
func (m *Model) gatesOf(p *pod) closedGates { return closedGates{own: m.closedFor(p)} }

// admit runs the gates for a pod on its way to a pool.
func (m *Model) admit(closed closedGates, s state, pool trace.Place, next *states) {
	if closed.own|closed.entry == 0 {
		s.blame = 0
		next.require(s.in(pool))
		return
	}
	s = m.refused(s, closed)
	blame(closed.own, s, next)
	if closed.forAnother {
		next.tolerate(s)
	}
}

// blame asks the gates about a pod that is being parked in gated.
func blame(closed trace.Plugins, s state, next *states) {
	// The blamed gate is asked first, and keeps the blame while it is closed.
	s.blame &= closed
	if s.blame != 0 || closed == 0 {
		next.require(s)
		return
	}
	// The others are asked in any order.
	for gate := range closed.All() {
		blamed := s
		blamed.blame = gate.Set()
		blamed.rejectors |= gate.Set()
		next.require(blamed)
	}
}

// refused parks a pod in gated.
func (m *Model) refused(s state, closed closedGates) state {
	s = m.park(s, trace.Gated)
	s.gatedBy, s.flushed = closed.own|closed.entry, false
	return s
}

// enterBackoff and leaveBackoff run the gates on one side of backoff: before
// it if pods can be popped from there, else after it.
func (m *Model) enterBackoff(closed closedGates, s state, next *states) {
	if m.popFromBackoff {
		m.admit(closed, s, trace.Backoff, next)
	} else {
		next.require(s.in(trace.Backoff))
	}
}

func (m *Model) leaveBackoff(closed closedGates, s state, next *states) {
	if m.popFromBackoff {
		next.require(s.in(trace.Active))
	} else {
		m.admit(closed, s, trace.Active, next)
	}
}
