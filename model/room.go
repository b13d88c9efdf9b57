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
	queueHints := trace.NodeFreed.Plugins()
	for _, p := range m.pods {
		if p == by || p.group != "" { // An entry waits only for its gates.
			continue
		}
		if m.popper == waiting && p.place().Queued() {
			p.overhear(m.now, inFlightEvents{queueHints: queueHints})
		}
		sure := owed(p)
		m.change(p, func(s state, next *states) {
			if !sure {
				next.require(s)
				s = tolerated(s)
			}
			switch s.place {
			case trace.InFlight:
				s.heard.queueHints |= queueHints
				next.require(s)
			case trace.Unschedulable:
				m.wake(m.gatesOf(p), s, s.strategyFor(queueHints), next)
			default:
				next.require(s)
			}
		})
	}
}

// reserve sets a pod's nomination. If that gives up a node, a queue may say so at once, or wait for [Model.confirmRelease].
func (m *Model) reserve(p *pod, node string) {
	if p.nominatedTo != "" && p.nominatedTo != node && p.nominatedTo != p.assumedOn {
		p.released = m.now
		m.offerRoom(p, nobody)
	}
	p.nominatedTo = node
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
