package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// This file is for a target with the trait WholeGroups.

// endsAlone reports whether an attempt can be ended by a step that names its pod.
func (m *Model) endsAlone(a attempt) bool { return !a.member || !m.traits.WholeGroups }

// endMembers gives each member of the open group the group's own outcome.
func (m *Model) endMembers(outcome trace.Outcome) {
	for i := 0; i < len(m.attempts); {
		a := m.attempts[i]
		if !a.member {
			i++
			continue
		}
		m.attempts = slices.Delete(m.attempts, i, i+1)
		switch p := m.podOf(a); {
		case p == nil:
			m.offerRoom(nil, nobody) // A scheduler may place it, and then find it gone.
		case outcome == trace.Succeeded:
			m.assumeOn(p, trace.GroupNode)
		case outcome == trace.Rejected && m.traits.GroupRejectionClears:
			m.requeue(p, trace.FitPlugin.Set(), 0)
			m.retract(p)
		case outcome == trace.Rejected:
			m.requeue(p, trace.FitPlugin.Set(), 0)
			m.reserve(p, p.published)
			m.reportFailure(p, false)
		default:
			m.requeue(p, 0, 0)
			m.retract(p)
		}
	}
}
