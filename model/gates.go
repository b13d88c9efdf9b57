package model

import (
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// The quota gate closes and opens without an event, so the queue notices only when it next runs the gates.

func (m *Model) overQuota(step *trace.Step) bool { return m.cluster.overQuota[step.Pod] }

func (m *Model) withinQuota(step *trace.Step) bool { return !m.overQuota(step) }

func (m *Model) gate(step *trace.Step) { m.cluster.overQuota[step.Pod] = true }

func (m *Model) ungate(step *trace.Step) { delete(m.cluster.overQuota, step.Pod) }

// closedGates holds the gates that would hold a pod back.
type closedGates struct {
	// own holds the gates that are closed for the pod itself, and entry the gates that are closed for any member of its entry.
	own, entry trace.Plugins
	// forAnother says that a gate is closed for another member. The queue may then skip running the gates for this pod.
	forAnother bool
}

// closedFor returns the gates that would refuse p now.
func (m *Model) closedFor(p *pod) trace.Plugins {
	if m.traits.NoGates {
		return 0
	}
	return contract.GateInputs{SchedulingGates: p.schedulingGates, HoldLabel: p.holdLabel, OverQuota: m.cluster.overQuota[p.name]}.Closed()
}

// gatesOf returns the closed gates of a pod that is in no group.
func (m *Model) gatesOf(p *pod) closedGates { return closedGates{own: m.closedFor(p)} }

// admit runs the gates for a pod. The pod enters the given pool if all are open, and otherwise goes to gated.
func (m *Model) admit(closed closedGates, s state, pool trace.Place, next *states) {
	if closed.own|closed.entry == 0 {
		s.gatingPlugin = 0
		next.require(s.in(pool))
		return
	}
	s = m.refused(s, closed)
	chooseGatingPlugin(closed.own, s, next)
	if closed.forAnother {
		next.tolerate(s)
	}
}

// chooseGatingPlugin adds a state for each closed gate that could become the gating plugin of a refused pod.
func chooseGatingPlugin(closed trace.Plugins, s state, next *states) {
	// The queue runs the current gating plugin first, so it stays the gating plugin while it is closed.
	s.gatingPlugin &= closed
	if s.gatingPlugin != 0 || closed == 0 {
		next.require(s)
		return
	}
	// The queue may run the other gates in any order.
	for gate := range closed.All() {
		refusedByGate := s
		refusedByGate.gatingPlugin = gate.Set()
		refusedByGate.rejectors |= gate.Set()
		next.require(refusedByGate)
	}
}

// refused returns the state of a pod after a gate has refused it.
func (m *Model) refused(s state, closed closedGates) state {
	s = m.park(s, trace.Gated)
	s.gatedBy, s.flushed = closed.own|closed.entry, false
	return s
}

// enterBackoff runs the gates only if pods can be popped from backoff. Otherwise leaveBackoff runs them.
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
