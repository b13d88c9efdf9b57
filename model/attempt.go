package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// attempt is an open attempt. It outlives its pod's deletion.
type attempt struct {
	name string
	uid  int64
	// member says that it is part of a group's attempt.
	member bool
	// vacated are the nodes that a pod has left since the attempt began. Clones share it.
	vacated []string
}

// oldestAttempt returns the index of the first open attempt of that name, or -1.
func (m *Model) oldestAttempt(name string) int {
	return slices.IndexFunc(m.attempts, func(a attempt) bool { return a.name == name })
}

func (m *Model) hasAttempt(step *trace.Step) bool {
	i := m.oldestAttempt(step.Pod)
	return i >= 0 && m.endsAlone(m.attempts[i])
}

// podOf returns the pod of an attempt, or nil if it was deleted.
func (m *Model) podOf(a attempt) *pod {
	if p := m.byName[a.name]; p != nil && p.uid == a.uid {
		return p
	}
	return nil
}

// endAttempt closes the oldest attempt of that name, and returns it.
func (m *Model) endAttempt(name string) attempt {
	i := m.oldestAttempt(name)
	ended := m.attempts[i]
	m.attempts = slices.Delete(m.attempts, i, i+1)
	return ended
}

func (m *Model) canBeDone(step *trace.Step) bool { return m.hasAttempt(step) && !m.cluster.lagging }

// done ends an attempt, and its pod leaves the cluster.
func (m *Model) done(step *trace.Step) {
	ended := m.endAttempt(step.Pod)
	if m.cluster.holds(object{name: ended.name, uid: ended.uid}) {
		m.erase(step.Pod)
	}
	m.offerRoom(nil, nobody) // On its way out the pod may have passed over a node.
}

// fail ends an attempt, and takes its pod back unless that was deleted.
func (m *Model) fail(step *trace.Step) {
	p := m.podOf(m.endAttempt(step.Pod))
	if p == nil {
		return
	}
	m.requeue(p, step.Plugins, step.Pending)
	switch {
	case step.Changes.Has(trace.Nominated):
		m.reserve(p, step.Node)
	case step.Nominates || m.keepsPublished(step.Plugins):
		m.reserve(p, p.published)
	case m.traits.FailClearsNomination:
		m.retract(p)
	}
}

// requeue takes back a pod that the given plugins rejected, or that erred if there are none.
func (m *Model) requeue(p *pod, rejectors, pendingPlugins trace.Plugins) {
	p.arrived = m.now
	if p.group != "" {
		m.requeueMember(p, rejectors, pendingPlugins)
		return
	}
	erred, closed := rejectors == 0, m.gatesOf(p)
	m.change(p, func(s state, next *states) {
		heard := s.heard // What happened during the attempt: usually nothing, and then a rejection parks the pod.
		s = state{
			queueingParams: m.failed(s.queueingParams, erred, m.settings.MaxBackoff),
			rejectors:      rejectors, pendingPlugins: pendingPlugins,
		}
		switch strategy := s.strategyFor(heard.queueHints); {
		case erred:
			m.wake(closed, s, queueAfterBackoff, next)
		case strategy != queueSkip:
			m.wake(closed, s, strategy, next)
		case heard.wake:
			m.wake(closed, s, queueAfterBackoff, next)
		default:
			next.require(m.park(s, trace.Unschedulable))
			if heard.mayWake {
				m.wake(closed, tolerated(s), queueAfterBackoff, next)
			}
		}
	})
}
