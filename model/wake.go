package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// strategy says what an event does to a parked pod, like kube-scheduler's queueingStrategy.
type strategy uint8

const (
	queueSkip strategy = iota
	queueAfterBackoff
	queueImmediately
)

// strategyFor returns the strategy for a pod, given the plugins whose hints answer Queue.
func (s state) strategyFor(queueHints trace.Plugins) strategy {
	switch {
	case s.pendingPlugins&queueHints != 0:
		return queueImmediately
	case s.rejectors&queueHints != 0 || s.parkedByError && queueHints != 0:
		return queueAfterBackoff
	default:
		return queueSkip
	}
}

// strategiesFor returns the strategy of each event that wakes the pod. hints has one element for each event.
func (s state) strategiesFor(hints []trace.Plugins) (waking []strategy) {
	for _, queueHints := range hints {
		if strategy := s.strategyFor(queueHints); strategy != queueSkip {
			waking = append(waking, strategy)
		}
	}
	return waking
}

// wake adds the states that a pod reaches under a strategy.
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

// wakeAt wakes a pod at the given time: to backoff if its backoff has not ended by then, and otherwise to active.
func (m *Model) wakeAt(at time.Duration, closed closedGates, s state, next *states) {
	if at < s.backoffEnd {
		m.enterBackoff(closed, s, next)
		return
	}
	m.admit(closed, s, trace.Active, next)
	if at < s.backoffEnd+backoffSlack {
		// kube-scheduler rounds backoff to whole seconds, so it may back the pod off a little longer.
		m.enterBackoff(closed, tolerated(s), next)
	}
}

// hintsOnEvent returns the plugins whose hints answer Queue for p on a cluster event.
func (m *Model) hintsOnEvent(event *trace.Step, p *pod) trace.Plugins {
	if m.traits.NoHints {
		return trace.FakePlugins
	}
	return event.Trigger.Plugins() &^ contract.SkippingHints(event.Pod, event.Plugins, p.name)
}

// canRaise is false for "event pod" during a lag, because the lagging pod watch would hold that event back.
func (m *Model) canRaise(event *trace.Step) bool {
	return event.Trigger != trace.PodEvent || !m.cluster.lagging
}

// event applies a cluster event to every pod that is parked or in flight.
func (m *Model) event(step *trace.Step) {
	sees := func(s state) bool { return m.sees(s, step.Trigger) }
	for _, p := range m.pods {
		queueHints := m.hintsOnEvent(step, p)
		if failsPreCheck(step, p) {
			m.mayRecordEvent(p, queueHints)
			continue
		}
		m.recordEvent(p, inFlightEvents{queueHints: queueHints})
		if p.group != "" || !p.states.some(sees) {
			continue
		}
		m.change(p, func(s state, next *states) {
			switch {
			case !sees(s):
				next.require(s)
			case s.parkedByError:
				m.wake(m.gatesOf(p), s, queueAfterBackoff, next)
			default:
				m.wake(m.gatesOf(p), s, s.strategyFor(queueHints), next)
			}
		})
	}
	m.eventForGroups(step)
}

// sees reports whether the queue asks a pod's hints about a cluster event.
// For a gated pod, it does so only if the gating plugin registered for the event.
func (m *Model) sees(s state, event trace.Trigger) bool {
	if s.place == trace.Gated && !m.traits.NoHints {
		return s.gatingPlugin&event.Plugins() != 0
	}
	return s.place.Parked()
}

// wakeByUpdate wakes a parked pod if its own update calls for that.
func (m *Model) wakeByUpdate(p *pod, hints []trace.Plugins) {
	m.change(p, func(s state, next *states) {
		switch {
		case !s.place.Parked():
			next.require(s)
		case m.traits.NoHints || s.parkedByError:
			// A queue without hints decides for itself which updates matter, so both outcomes are accepted.
			next.require(s)
			m.wake(m.gatesOf(p), tolerated(s), queueAfterBackoff, next)
		default:
			m.wakeByAny(m.gatesOf(p), s, s.strategiesFor(hints), next)
		}
	})
}

// wakeByAny lets the queue choose any one of the strategies. With no strategies, the pod stays as it is.
// If a gate then refuses the pod, it is still parked, so a second strategy may be applied too.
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
	m.recordEvent(p, inFlightEvents{wake: true})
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
