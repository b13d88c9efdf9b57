package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// inFlightEvents sums up the events that happened during a pod's attempt.
type inFlightEvents struct {
	// queueHints holds the plugins whose hints would answer Queue to one of the events.
	queueHints trace.Plugins
	// wake says that the pod must be woken whichever plugins reject it. mayWake says that it may be.
	wake, mayWake bool
}

// recordEvent records an event for a pod in flight. For any other pod, it notes the event only if a pop is waiting.
func (m *Model) recordEvent(p *pod, event inFlightEvents) {
	switch {
	case p.place() == trace.InFlight:
		m.change(p, func(s state, next *states) {
			s.duringAttempt.queueHints |= event.queueHints
			s.duringAttempt.wake = s.duringAttempt.wake || event.wake
			s.duringAttempt.mayWake = s.duringAttempt.mayWake || event.mayWake
			next.require(s)
		})
	case m.popper == waiting:
		p.noteOverlapping(m.now, event)
	}
}

// mayRecordEvent is like recordEvent, but also accepts a queue that drops the event.
func (m *Model) mayRecordEvent(p *pod, queueHints trace.Plugins) {
	if p.place() != trace.InFlight {
		m.recordEvent(p, inFlightEvents{queueHints: queueHints})
		return
	}
	m.change(p, func(s state, next *states) {
		next.require(s)
		s.duringAttempt.queueHints |= queueHints
		next.tolerate(s)
	})
}

// overlappingEvent is an event that happened to a queued pod while a pop was waiting.
// The pop can take the pod while the queue is still handling the event, and the queue may then record it as an in-flight event too.
type overlappingEvent struct {
	event inFlightEvents
	// last is when the event last happened.
	last time.Duration
}

func (p *pod) noteOverlapping(now time.Duration, event inFlightEvents) {
	others := slices.DeleteFunc(p.overlapping, func(o overlappingEvent) bool { return o.event == event })
	p.overlapping = append(others, overlappingEvent{event, now})
}

// startRecording starts p's attempt with no in-flight events, and also tolerates each event that overlapped the pop.
// Combinations of events need no states of their own, because only the strongest event decides the strategy.
func (m *Model) startRecording(p *pod, s state, next *states) {
	next.require(s)
	// The pop overlaps the latest step only if no more than one Tick has passed since that step.
	since := max(m.lastStep, m.now-Tick)
	for _, o := range p.overlapping {
		if o.last >= since {
			s.duringAttempt = o.event
			next.tolerate(s)
		}
	}
}
