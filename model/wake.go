package model

import (
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// urge is how strongly something wakes a pod.
type urge uint8

const (
	stay urge = iota
	afterBackoff
	atOnce
)

// urgeOf says what it does to a pod that the hints of some plugins answer Queue.
func (s state) urgeOf(plugins trace.Plugins) urge {
	switch {
	case s.urgent&plugins != 0:
		return atOnce
	case s.rejectors&plugins != 0:
		return afterBackoff
	default:
		return stay
	}
}

// wake acts on an urge.
func (m *Model) wake(p *pod, s state, u urge, next *states) {
	switch u {
	case stay:
		next.allow(s)
	case afterBackoff:
		m.wakeAt(m.now, p, s, next)
	case atOnce:
		m.reach(condition.PendingWake)
		m.admit(p, s, trace.Active, next)
	}
}

// wakeAt sends a pod to backoff if it owes any at that time, else to active.
func (m *Model) wakeAt(at time.Duration, p *pod, s state, next *states) {
	if at >= s.due {
		m.admit(p, s, trace.Active, next)
	}
	if at < s.due+backoffSlack {
		m.reach(condition.BackoffOwed)
		m.enterBackoff(p, s, next)
	}
}

// listenersOf returns the plugins whose hints answer Queue, or fail, for p on an event.
func (m *Model) listenersOf(event trace.Step, p *pod) trace.Plugins {
	switch {
	case m.traits.NoHints:
		return trace.Cast
	case event.Pod != "" && event.Pod != p.name:
		return 0
	default:
		return event.Trigger.Plugins()
	}
}

func (m *Model) event(step trace.Step) {
	for _, p := range m.pods {
		plugins := m.listenersOf(step, p)
		switch {
		case p.place() == trace.InFlight:
			m.hear(p, news{heard: plugins})
		case p.group == "":
			m.change(p, func(s state, next *states) { m.wake(p, s, m.urgeOfEvent(s, step, plugins), next) })
		}
	}
	m.eventForGroups(step)
}

func (m *Model) urgeOfEvent(s state, event trace.Step, plugins trace.Plugins) urge {
	switch {
	case !s.place.Parked():
		return stay
	case s.place == trace.Gated && !m.traits.NoHints && s.blame&event.Trigger.Plugins() == 0:
		m.reach(condition.EventFiltered)
		return stay
	case s.urgeOf(plugins) == stay:
		m.reach(condition.EventSkipped)
	case event.Error:
		m.reach(condition.HintFailed)
	default:
		m.reach(condition.EventWoke)
	}
	return s.urgeOf(plugins)
}

// wakeByUpdate lets any one of the changes that wake a parked pod decide where it goes.
func (m *Model) wakeByUpdate(p *pod, kinds []trace.Plugins) {
	m.change(p, func(s state, next *states) {
		if !s.place.Parked() {
			next.allow(s)
			return
		}
		if m.traits.NoHints {
			m.reach(condition.UpdateWoke)
			next.allow(s)
			m.wake(p, s, afterBackoff, next)
			return
		}
		var urges []urge
		for _, plugins := range kinds {
			if u := s.urgeOf(plugins); u != stay {
				urges = append(urges, u)
			}
		}
		if len(urges) == 0 {
			m.reach(condition.UpdateSkipped)
			next.allow(s)
			return
		}
		m.reach(condition.UpdateWoke)
		m.wakeByAny(p, s, urges, next)
	})
}

// wakeByAny acts on any one urge. If that only gates the pod, it has not
// moved yet, and another urge may still act.
func (m *Model) wakeByAny(p *pod, s state, urges []urge, next *states) {
	var first states
	for _, u := range urges {
		m.wake(p, s, u, &first)
	}
	for _, s := range first {
		next.allow(s)
		if s.place == trace.Gated && len(urges) > 1 {
			for _, u := range urges {
				m.wake(p, s, u, next)
			}
		}
	}
}

func (m *Model) activate(p *pod) {
	switch {
	case p.group != "":
		m.activateMember(p)
	case p.place() == trace.InFlight:
		m.reach(condition.ActivatedInFlight)
		m.hear(p, news{woken: true})
	default:
		m.change(p, func(s state, next *states) { m.activateFrom(p, s, next) })
	}
}

func (m *Model) activateFrom(p *pod, s state, next *states) {
	switch {
	case s.place.Parked():
		m.reach(condition.ActivatedParked)
		m.admit(p, s, trace.Active, next)
	case s.place == trace.Backoff:
		// The gates may run even if they did on entering backoff.
		m.reach(condition.ActivatedBackoff)
		m.leaveBackoff(p, s, next)
		m.admit(p, s, trace.Active, next)
	default:
		next.allow(s)
	}
}
