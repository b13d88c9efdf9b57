package model

import (
	"slices"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// attempt is an open attempt. It outlives its pod's deletion.
type attempt struct {
	name string
	uid  int64
	// staleView says that a pod has left a node since the attempt began.
	staleView bool
}

// oldestAttempt returns the index of the first open attempt of that name, or -1.
func (m *Model) oldestAttempt(name string) int {
	return slices.IndexFunc(m.attempts, func(a attempt) bool { return a.name == name })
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
	if m.podOf(ended) == nil {
		m.reach(condition.EndedAfterDelete)
	}
	return ended
}

// hear remembers news for a pod in flight.
func (m *Model) hear(p *pod, n news) {
	m.change(p, func(s state, next *states) {
		s.news = news{s.news.heard | n.heard, s.news.woken || n.woken, s.news.unsure || n.unsure}
		next.allow(s)
	})
}

func (m *Model) done(name string) {
	ended := m.endAttempt(name)
	if m.cluster.holds(object{name: name, uid: ended.uid}) {
		m.write(m.cluster.edited(trace.Step{Op: trace.Delete, Pod: name}))
	}
}

func (m *Model) fail(step trace.Step) {
	p := m.podOf(m.endAttempt(step.Pod))
	if p == nil {
		return
	}
	m.requeue(p, step.Plugins, step.Pending)
	if m.traits.FailClearsNomination {
		m.retract(p)
	}
}

// requeue takes back a pod that the given plugins rejected, or that erred if there are none.
func (m *Model) requeue(p *pod, rejectors, urgent trace.Plugins) {
	p.arrived = m.now
	if p.group != "" {
		m.requeueMember(p, rejectors, urgent)
		return
	}
	m.change(p, func(s state, next *states) {
		news := s.news
		s = state{slot: m.failed(s.slot, rejectors == 0, m.settings.MaxBackoff), rejectors: rejectors, urgent: urgent}
		u := s.urgeOf(news.heard)
		switch {
		case rejectors == 0:
			m.reach(condition.Erred)
			u = afterBackoff
		case u != stay || news.woken:
			m.reach(condition.WokenInFlight)
			u = max(u, afterBackoff)
		default:
			m.reach(condition.ParkedByFailure)
			next.allow(m.park(s, trace.Unschedulable))
		}
		if u != stay {
			m.wake(p, s, u, next)
		} else if news.unsure {
			m.wake(p, s, afterBackoff, next)
		}
	})
}
