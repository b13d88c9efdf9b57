package model

import "github.com/queueconform/queueconform/trace"

// This file is for the trait FreedNodeWakes: the queue raises NodeFreed when a pod or a nomination leaves a node.

func everybody(*pod) bool { return true }
func nobody(*pod) bool    { return false }

// raiseNodeFreed raises NodeFreed for every pod except by.
// It must reach the pods for which mustReach is true, and may reach the rest.
func (m *Model) raiseNodeFreed(by *pod, mustReach func(*pod) bool) {
	if !m.traits.FreedNodeWakes {
		return
	}
	freed := &trace.Step{Op: trace.Event, Trigger: trace.NodeFreed}
	for _, p := range m.pods {
		if p == by || p.group != "" { // Only gates park a group, and no gate registers for NodeFreed.
			continue
		}
		sure, queueHints := mustReach(p), m.hintsOnEvent(freed, p)
		if sure {
			m.recordEvent(p, inFlightEvents{queueHints: queueHints})
		} else {
			m.mayRecordEvent(p, queueHints)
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

// confirmRelease is called at the last moment at which a queue may raise NodeFreed for a nomination that p gave up.
// The event must reach the pods of the same or a lower priority that have been waiting since before the nomination ended.
func (m *Model) confirmRelease(p *pod) {
	released := p.released
	p.released = 0
	m.raiseNodeFreed(p, func(other *pod) bool {
		waited := released == m.now || other.arrived < released && other.place().Queued()
		return released != 0 && waited && other.priority <= p.priority
	})
}

func (m *Model) justReleased(p *pod) bool { return p.released != 0 && p.released == m.now }
