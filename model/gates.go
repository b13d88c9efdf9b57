package model

import (
	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// closedGates returns the gates that would refuse p now.
func (m *Model) closedGates(p *pod) (closed trace.Plugins) {
	if p.gates {
		closed |= trace.GatesPlugin.Set()
	}
	if p.hold {
		closed |= trace.HoldPlugin.Set()
	}
	if m.cluster.overQuota[p.name] {
		closed |= trace.QuotaPlugin.Set()
	}
	return closed
}

// admit runs the gates for a pod on its way to a pool.
func (m *Model) admit(p *pod, s state, pool trace.Place, next *states) {
	closed := m.closedGates(p)
	shut := closed | m.closedForGroup(p)
	if shut == 0 {
		if s.place == trace.Gated {
			m.reach(condition.GateReopened)
		}
		s.blame = 0
		next.allow(s.in(pool))
		return
	}
	m.reachRefusal(s, pool)
	s = m.park(s, trace.Gated)
	s.shut = shut
	if s.blame &= closed; s.blame != 0 || closed == 0 {
		// The gate that holds the pod is asked first.
		next.allow(s)
		return
	}
	for gate := range closed.All() {
		blamed := s
		blamed.blame = gate.Set()
		blamed.rejectors |= gate.Set()
		next.allow(blamed)
	}
}

func (m *Model) reachRefusal(s state, pool trace.Place) {
	switch {
	case s.place == trace.Gated:
		m.reach(condition.RefusedAgain)
	case s.place == trace.Unschedulable:
		m.reach(condition.RefusedWhileParked)
	case pool == trace.Backoff:
		m.reach(condition.RefusedBeforeBackoff)
	default:
		m.reach(condition.RefusedBeforeActive)
	}
}

// enterBackoff and leaveBackoff run the gates on one side of backoff: before
// it if pods can be popped from there, else after it.
func (m *Model) enterBackoff(p *pod, s state, next *states) {
	if m.popFromBackoff {
		m.admit(p, s, trace.Backoff, next)
	} else {
		next.allow(s.in(trace.Backoff))
	}
}

func (m *Model) leaveBackoff(p *pod, s state, next *states) {
	if m.popFromBackoff {
		next.allow(s.in(trace.Active))
	} else {
		m.admit(p, s, trace.Active, next)
	}
}
