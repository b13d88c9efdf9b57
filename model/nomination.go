package model

import (
	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// canNominate allows a pod that is deleted or bound, since a slow caller
// would try. It never nominates a pod that it has itself assumed.
func (m *Model) canNominate(name string) bool {
	p := m.byName[name]
	return m.cluster.objects[name].generation > 0 && (p == nil || p.place() != trace.Assumed)
}

func (m *Model) nominate(step trace.Step) {
	p := m.byName[step.Pod]
	if p == nil || p.place() == trace.Bound {
		m.reach(condition.NominatedTooLate)
		return
	}
	m.reserve(p, step.Node)
}

// renominate follows an update of a queued pod, unless neither version names a node.
func (m *Model) renominate(p *pod, old object) {
	if old.published != "" || p.published != "" {
		m.reserve(p, p.published)
	} else if p.nominatedTo != "" {
		m.reach(condition.NominationKept)
	}
}

func (m *Model) reserve(p *pod, node string) {
	if node != "" {
		m.reach(condition.Nominated)
	} else if p.nominatedTo != "" {
		m.reach(condition.NominationCleared)
	}
	p.nominatedTo = node
}

// retract clears a pod's reservation and its published node.
func (m *Model) retract(p *pod) {
	m.reserve(p, "")
	m.publish(p, "")
}
