package model

import "github.com/queueconform/queueconform/trace"

// This file is for a queue with the trait FreedNodeWakes. Room appears on a node when a pod leaves it, or stops reserving it.

func everybody(*pod) bool { return true }
func nobody(*pod) bool    { return false }

// offerRoom offers the event NodeFreed to all pods but the one that made room. It must reach those that are owed it, and may reach the rest.
func (m *Model) offerRoom(by *pod, owed func(*pod) bool) {
	if !m.traits.FreedNodeWakes {
		return
	}
	freed := &trace.Step{Op: trace.Event, Trigger: trace.NodeFreed}
	for _, p := range m.pods {
		if p == by || p.group != "" { // An entry waits only for its gates.
			continue
		}
		sure, queueHints := owed(p), m.hintsOnEvent(freed, p)
		if sure {
			m.hear(p, inFlightEvents{queueHints: queueHints})
		} else {
			m.mayHear(p, queueHints)
		}
		m.change(p, func(s state, next *states) {
			switch {
			case !m.sees(s, trace.NodeFreed):
				next.require(s)
			case sure:
				m.wake(m.gatesOf(p), s, s.strategyFor(queueHints), next)
			default:
				next.require(s)
				m.wake(m.gatesOf(p), tolerated(s), s.strategyFor(queueHints), next)
			}
		})
	}
}

// confirmRelease is the last moment to tell of a node that a pod has given up. That is owed to
// the pods which the nomination kept out, if they have been waiting since before it ended.
func (m *Model) confirmRelease(p *pod) {
	released := p.released
	p.released = 0
	m.offerRoom(p, func(other *pod) bool {
		waited := released == m.now || other.arrived < released && other.place().Queued()
		return released != 0 && waited && other.priority <= p.priority
	})
}

func (m *Model) justReleased(p *pod) bool { return p.released != 0 && p.released == m.now }
