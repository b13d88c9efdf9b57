package model

import "github.com/queueconform/queueconform/trace"

// canNominate allows a deleted or bound pod, because a slow scheduler could try that.
// No scheduler nominates a pod that it has assumed.
func (m *Model) canNominate(step *trace.Step) bool {
	p := m.byName[step.Pod]
	return m.cluster.objects[step.Pod].generation > 0 && (p == nil || p.place() != trace.Assumed)
}

// nominate sets the pod's nominated node, or clears it if the step has no node. It ignores a pod that is deleted or bound.
func (m *Model) nominate(step *trace.Step) {
	if p := m.byName[step.Pod]; p != nil && p.place() != trace.Bound {
		m.reserve(p, step.Node)
		if m.justReleased(p) {
			m.confirmRelease(p)
		}
	}
}

// renominate sets an updated pod's nominated node to its status.nominatedNodeName, unless that is empty in both versions.
func (m *Model) renominate(p *pod, old object) {
	if old.nominatedNodeName != "" || p.nominatedNodeName != "" {
		m.reserve(p, p.nominatedNodeName)
	}
}

// writeNominatedNodeName writes the pod's status.nominatedNodeName to the API server, if the pod still exists.
func (m *Model) writeNominatedNodeName(p *pod, node string) {
	o := m.cluster.objects[p.name]
	if !m.cluster.holds(p.object) || o.nominatedNodeName == node {
		return
	}
	o.nominatedNodeName = node
	m.write(o)
}

// keepsNominatedNodeName reports whether the trait FailKeepsPublished applies to a failure with these rejectors.
func (m *Model) keepsNominatedNodeName(rejectors trace.Plugins) bool {
	return m.traits.FailKeepsPublished && (rejectors != 0 || m.writesAssumedNode)
}

// clearNomination clears a failed pod's nominated node and its status.nominatedNodeName.
func (m *Model) clearNomination(p *pod) {
	m.reserve(p, "")
	m.reportFailure(p, true)
}

// reportFailure writes the status of a failed pod. A write that changes only the PodScheduled condition is modelled only for
// members, because any update of a member may wake its entry, while such a write never wakes a single pod.
func (m *Model) reportFailure(p *pod, clearNodeName bool) {
	switch o := m.cluster.objects[p.name]; {
	case clearNodeName && o.nominatedNodeName != "":
		m.writeNominatedNodeName(p, "")
	case p.group != "" && m.traits.WholeGroups && m.cluster.holds(p.object):
		m.write(o)
	}
}

// reserve sets a pod's nominated node. If that frees another node, the queue may raise NodeFreed now or at [Model.confirmRelease].
func (m *Model) reserve(p *pod, node string) {
	if p.nominatedTo != "" && p.nominatedTo != node && p.nominatedTo != p.assumedOn {
		p.released = m.now
		m.raiseNodeFreed(p, nobody)
	}
	p.nominatedTo = node
}
