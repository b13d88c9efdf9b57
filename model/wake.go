package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// strategy is what an event does to a parked pod.
type strategy uint8

const (
	queueSkip strategy = iota
	queueAfterBackoff
	queueImmediately
)

// strategyFor returns a pod's strategy when the hints of some plugins say Queue.
func (s state) strategyFor(queueHints trace.Plugins) strategy {
	switch {
	case s.pendingPlugins&queueHints != 0:
		return queueImmediately
	case s.rejectors&queueHints != 0:
		return queueAfterBackoff
	default:
		return queueSkip
	}
}

// strategiesFor returns the strategy for each of several events that wakes a pod.
func (s state) strategiesFor(hints []trace.Plugins) (waking []strategy) {
	for _, queueHints := range hints {
		if strategy := s.strategyFor(queueHints); strategy != queueSkip {
			waking = append(waking, strategy)
		}
	}
	return waking
}

// wake acts on a strategy.
func (m *Model) wake(closed closedGates, s state, strategy strategy, next *states) {
	switch strategy {
	case queueSkip:
		next.require(s)
	case queueAfterBackoff:
		m.wakeAt(m.now, closed, s, next)
	case queueImmediately:
		m.admit(closed, s, trace.Active, next)
	}
}

// wakeAt sends a pod to backoff if it owes any at that time, else to active.
func (m *Model) wakeAt(at time.Duration, closed closedGates, s state, next *states) {
	if at < s.due {
		m.enterBackoff(closed, s, next)
		return
	}
	m.admit(closed, s, trace.Active, next)
	if at < s.due+backoffSlack {
		// kube-scheduler counts backoff in whole seconds.
		m.enterBackoff(closed, tolerated(s), next)
	}
}

// hintsOnEvent returns the plugins whose hints say Queue for p on a cluster event.
func (m *Model) hintsOnEvent(event *trace.Step, p *pod) trace.Plugins {
	if m.traits.NoHints {
		return trace.FakePlugins
	}
	return event.Trigger.Plugins() &^ contract.SkippingHints(event.Pod, event.Plugins, p.name)
}

// canRaise keeps an event about a pod out of a lag, since the pod watch would hold it back.
func (m *Model) canRaise(event *trace.Step) bool {
	return event.Trigger != trace.PodEvent || !m.cluster.lagging
}

// event offers a cluster event to every pod that is parked or in flight.
func (m *Model) event(step *trace.Step) {
	sees := func(s state) bool { return m.sees(s, step.Trigger) }
	for _, p := range m.pods {
		queueHints := m.hintsOnEvent(step, p)
		if failsPreCheck(step, p) {
			m.mayHear(p, queueHints)
			continue
		}
		m.hear(p, inFlightEvents{queueHints: queueHints})
		if p.group != "" || !p.states.some(sees) {
			continue
		}
		m.change(p, func(s state, next *states) {
			if sees(s) {
				m.wake(m.gatesOf(p), s, s.strategyFor(queueHints), next)
			} else {
				next.require(s)
			}
		})
	}
	m.eventForGroups(step)
}

// sees reports whether a cluster event is put to a pod's hints. For a gated
// pod, only those are that its blamed gate registered for.
func (m *Model) sees(s state, event trace.Trigger) bool {
	if s.place == trace.Gated && !m.traits.NoHints {
		return s.blame&event.Plugins() != 0
	}
	return s.place.Parked()
}

// wakeByUpdate offers a parked pod the events of its own update.
func (m *Model) wakeByUpdate(p *pod, hints []trace.Plugins) {
	m.change(p, func(s state, next *states) {
		switch {
		case !s.place.Parked():
			next.require(s)
		case m.traits.NoHints:
			// Such a queue has its own idea of which changes matter.
			next.require(s)
			m.wake(m.gatesOf(p), tolerated(s), queueAfterBackoff, next)
		default:
			m.wakeByAny(m.gatesOf(p), s, s.strategiesFor(hints), next)
		}
	})
}

// wakeByAny acts on any one of some strategies, if there are any. If that only
// gates the pod, it has not moved yet, and it is tolerated that another acts too.
func (m *Model) wakeByAny(closed closedGates, s state, strategies []strategy, next *states) {
	if len(strategies) == 0 {
		next.require(s)
		return
	}
	var afterOne states
	for _, strategy := range strategies {
		m.wake(closed, s, strategy, &afterOne)
	}
	for _, s := range afterOne {
		next.require(s)
		if s.place == trace.Gated && len(strategies) > 1 {
			for _, strategy := range strategies {
				m.wake(closed, tolerated(s), strategy, next)
			}
		}
	}
}

func (m *Model) canActivate(step *trace.Step) bool {
	cannot := func(name string) bool {
		p := m.byName[name]
		return p == nil || !m.cluster.holds(p.object) || p.place().OnNode()
	}
	return !cannot(step.Pod) && !slices.ContainsFunc(step.Others, cannot)
}

func (m *Model) activate(step *trace.Step) {
	m.activatePod(m.byName[step.Pod])
	for _, other := range step.Others {
		m.activatePod(m.byName[other])
	}
}

func (m *Model) activatePod(p *pod) {
	if p.group != "" {
		m.activateMember(p)
		return
	}
	m.hear(p, inFlightEvents{wake: true})
	m.change(p, func(s state, next *states) { m.activateFrom(m.gatesOf(p), s, next) })
}

// activateFrom sends a pod that is parked or backing off to active.
func (m *Model) activateFrom(closed closedGates, s state, next *states) {
	switch {
	case s.place.Parked():
		m.admit(closed, s, trace.Active, next)
	case s.place == trace.Backoff:
		m.leaveBackoff(closed, s, next)
		// The gates may run even if they did on entering backoff.
		m.admit(closed, tolerated(s), trace.Active, next)
	default:
		next.require(s)
	}
}
