package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// A caller may give an event a "pre-check" (PreEnqueueCheck), which turns it away from some parked pods before any hint is asked.

func failsPreCheck(event *trace.Step, p *pod) bool { return slices.Contains(event.Others, p.name) }

// passingPreCheck returns the members of an entry that pass. One is enough for the entry to see the event.
func passingPreCheck(event *trace.Step, entry []*pod) []*pod {
	return slices.DeleteFunc(slices.Clone(entry), func(p *pod) bool { return failsPreCheck(event, p) })
}

// mayHear is for a pod that fails the pre-check. A queue need not keep that with the events of an attempt.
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
