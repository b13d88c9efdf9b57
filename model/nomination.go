package model

import "github.com/queueconform/queueconform/trace"

// canNominate allows a pod that is deleted or bound, since a slow caller
// would try. It never nominates a pod that it has itself assumed.
func (m *Model) canNominate(step *trace.Step) bool {
	p := m.byName[step.Pod]
	return m.cluster.objects[step.Pod].generation > 0 && (p == nil || p.place() != trace.Assumed)
}

// nominate reserves a node, or with none clears the nomination. It is too late for a pod that is deleted or bound.
func (m *Model) nominate(step *trace.Step) {
	if p := m.byName[step.Pod]; p != nil && p.place() != trace.Bound {
		m.reserve(p, step.Node)
		if m.justReleased(p) {
			m.confirmRelease(p)
		}
	}
}

// renominate follows an update of a queued pod, unless neither version names a node.
func (m *Model) renominate(p *pod, old object) {
	if old.published != "" || p.published != "" {
		m.reserve(p, p.published)
	}
}

// publish writes status.nominatedNodeName, if the pod still exists.
func (m *Model) publish(p *pod, node string) {
	o := m.cluster.objects[p.name]
	if !m.cluster.holds(p.object) || o.published == node {
		return
	}
	o.published = node
	m.write(o)
}

// keepsPublished reports whether a failure with these rejectors leaves a pod its published node, and reserves that.
func (m *Model) keepsPublished(rejectors trace.Plugins) bool {
	return m.traits.FailKeepsPublished && (rejectors != 0 || m.publishesNode)
}

// retract clears a pod's nomination and its published node.
func (m *Model) retract(p *pod) {
	m.reserve(p, "")
	m.reportFailure(p, true)
}

// reportFailure writes the status of a pod that has failed. If that only changes its
// condition, it is no event for a pod alone. A member's entry may wake on any version.
func (m *Model) reportFailure(p *pod, unpublish bool) {
	switch o := m.cluster.objects[p.name]; {
	case unpublish && o.published != "":
		m.publish(p, "")
	case p.group != "" && m.traits.WholeGroups && m.cluster.holds(p.object):
		m.write(o)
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
