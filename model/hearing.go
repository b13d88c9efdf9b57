package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// inFlightEvents is what a pod has heard during its attempt.
type inFlightEvents struct {
	// queueHints are the plugins whose hints have said Queue.
	queueHints trace.Plugins
	// wake says that the pod is to be woken whatever rejects it; mayWake, that this is tolerated.
	wake, mayWake bool
}

// hear makes an event known to a pod that is in flight. A queued one overhears it, if a pop is waiting.
func (m *Model) hear(p *pod, event inFlightEvents) {
	switch {
	case p.place() == trace.InFlight:
		m.change(p, func(s state, next *states) {
			s.heard.queueHints |= event.queueHints
			s.heard.wake = s.heard.wake || event.wake
			s.heard.mayWake = s.heard.mayWake || event.mayWake
			next.require(s)
		})
	case m.popper == waiting:
		p.overhear(m.now, event)
	}
}

// mayHear is hear for an event that a queue need not keep for the pod.
func (m *Model) mayHear(p *pod, queueHints trace.Plugins) {
	if p.place() != trace.InFlight {
		m.hear(p, inFlightEvents{queueHints: queueHints})
		return
	}
	m.change(p, func(s state, next *states) {
		next.require(s)
		s.heard.queueHints |= queueHints
		next.tolerate(s)
	})
}

// overheard is an event that a queued pod may yet hear. A queue can hand the pod
// to a waiting pop halfway through an event, and then note that as in flight.
type overheard struct {
	event inFlightEvents
	// last is when it last happened.
	last time.Duration
}

func (p *pod) overhear(now time.Duration, event inFlightEvents) {
	others := slices.DeleteFunc(p.overheard, func(o overheard) bool { return o.event == event })
	p.overheard = append(others, overheard{event, now})
}

// startHearing begins p's attempt with nothing heard. It is tolerated that p has
// heard an event that overlaps its pop. Since the strongest decides, any one stands for several.
func (m *Model) startHearing(p *pod, s state, next *states) {
	next.require(s)
	// A pop overlaps the last step, unless more than that step's tick has passed.
	since := max(m.lastStep, m.now-Tick)
	for _, o := range p.overheard {
		if o.last >= since {
			s.heard = o.event
			next.tolerate(s)
		}
	}
}
