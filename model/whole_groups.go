package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// This file is for a target with the trait WholeGroups or GroupsEndInOneCall.

// endsAlone reports whether a fail or done step can end the attempt. With those traits, only end-group ends a member's attempt.
func (m *Model) endsAlone(a attempt) bool { return !a.member || !m.traits.EndsGroupsWhole() }

// endMembers ends the attempt of each member of the open group with the group's outcome.
func (m *Model) endMembers(outcome trace.Outcome) {
	for i := 0; i < len(m.attempts); {
		a := m.attempts[i]
		if !a.member {
			i++
			continue
		}
		m.attempts = slices.Delete(m.attempts, i, i+1)
		switch p := m.podOf(a); {
		case m.traits.GroupsEndInOneCall:
			m.endMemberOfQueue(p, outcome)
		case p == nil:
			m.raiseNodeFreed(nil, nobody) // A scheduler may assume the deleted member and then forget it, which frees a node.
		case outcome == trace.Succeeded:
			m.assumeOn(p, trace.GroupNode)
		case outcome == trace.Rejected && m.traits.GroupRejectionClears:
			m.requeue(p, trace.FitPlugin.Set(), 0)
			m.clearNomination(p)
		case outcome == trace.Rejected:
			m.requeue(p, trace.FitPlugin.Set(), 0)
			m.reserve(p, p.nominatedNodeName)
			m.reportFailure(p, false)
		default:
			m.requeue(p, 0, 0)
			m.clearNomination(p)
		}
	}
}

// endMemberOfQueue has the effect of a done or fail step. p is nil if the member was deleted.
func (m *Model) endMemberOfQueue(p *pod, outcome trace.Outcome) {
	switch {
	case p == nil:
	case outcome == trace.Succeeded:
		m.erase(p.name)
	default:
		m.requeueFailed(p, &trace.Step{Plugins: outcome.Rejectors()})
	}
}
