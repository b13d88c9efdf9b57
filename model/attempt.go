package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// attempt is an open scheduling attempt. It stays open even if its pod is deleted.
type attempt struct {
	name string
	uid  int64
	// member says that the attempt is part of a group's attempt.
	member bool
	// vacated lists the nodes that a pod has left since the attempt began. Clones of the model share the slice.
	vacated []string
}

// oldestAttempt returns the index of the oldest open attempt for a pod name, or -1.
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

// endAttempt removes and returns the oldest open attempt for a pod name.
func (m *Model) endAttempt(name string) attempt {
	i := m.oldestAttempt(name)
	ended := m.attempts[i]
	m.attempts = slices.Delete(m.attempts, i, i+1)
	return ended
}

func (m *Model) canBeDone(step *trace.Step) bool { return m.hasAttempt(step) && !m.cluster.lagging }

// done ends an attempt with success. The model then treats the pod as deleted.
func (m *Model) done(step *trace.Step) {
	ended := m.endAttempt(step.Pod)
	if m.cluster.holds(object{name: ended.name, uid: ended.uid}) {
		m.erase(step.Pod)
	}
	m.raiseNodeFreed(nil, nobody) // The target may have placed the pod on a node briefly, so NodeFreed is allowed.
}

// fail ends an attempt with a failure, and requeues the pod unless it was deleted.
func (m *Model) fail(step *trace.Step) {
	if p := m.podOf(m.endAttempt(step.Pod)); p != nil {
		m.requeueFailed(p, step)
	}
}

func (m *Model) requeueFailed(p *pod, step *trace.Step) {
	m.requeue(p, step.Plugins, step.Pending)
	switch {
	case step.Changes.Has(trace.Nominated):
		m.reserve(p, step.Node)
	case step.Nominates || m.keepsNominatedNodeName(step.Plugins):
		m.reserve(p, p.nominatedNodeName)
	case m.traits.FailClearsNomination:
		m.clearNomination(p)
	}
}

// requeue puts a failed pod back in the queue. If there are no rejectors, the attempt failed with an error.
func (m *Model) requeue(p *pod, rejectors, pendingPlugins trace.Plugins) {
	p.arrived = m.now
	if p.group != "" {
		m.requeueMember(p, rejectors, pendingPlugins)
		return
	}
	if m.traits.NoParking {
		rejectors, pendingPlugins = 0, 0
	}
	erred, closed := rejectors == 0, m.gatesOf(p)
	m.change(p, func(s state, next *states) {
		events := s.duringAttempt // Usually there were no events, and then a rejection parks the pod.
		s = state{
			queueingParams: m.failed(s.queueingParams, erred, m.settings.MaxBackoff),
			rejectors:      rejectors, pendingPlugins: pendingPlugins, parkedByError: erred && m.traits.ErrorsPark,
		}
		switch strategy := s.strategyFor(events.queueHints); {
		case erred && !s.parkedByError:
			m.wake(closed, s, queueAfterBackoff, next)
		case strategy != queueSkip:
			m.wake(closed, s, strategy, next)
		case events.wake:
			m.wake(closed, s, queueAfterBackoff, next)
		default:
			next.require(m.park(s, trace.Unschedulable))
			if events.mayWake || s.parkedByError && !m.traits.NoHints {
				m.wake(closed, tolerated(s), queueAfterBackoff, next)
			}
		}
	})
}
