package model

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/trace"
)

func (p *pod) onNode() string { return cmp.Or(p.node, p.assumedOn) }

// fitsAlone says whether a pod in flight can have a node to itself. Another
// pod holds the node by being on it, or by a nomination and no lower priority.
func (m *Model) fitsAlone(assume *trace.Step) (surely, possibly bool) {
	p := m.byName[assume.Pod]
	for _, other := range m.pods {
		reserved := other.nominatedTo == assume.Node && other.priority >= p.priority
		if other != p && (reserved || other.onNode() == assume.Node) {
			return false, false
		}
	}
	// A refusal is tolerated, since a scheduler decides on the nodes as they were when the attempt began.
	return !slices.Contains(m.attempts[m.oldestAttempt(p.name)].vacated, assume.Node), true
}

// vacate tells the other pods that one has left its node.
func (m *Model) vacate(p *pod) {
	for i := range m.attempts {
		m.attempts[i].noteVacated(p.onNode())
	}
	m.offerRoom(p, everybody)
}

func (a *attempt) noteVacated(node string) {
	if !slices.Contains(a.vacated, node) {
		a.vacated = append(slices.Clip(a.vacated), node)
	}
}

func (m *Model) canAssume(step *trace.Step) bool {
	i := m.oldestAttempt(step.Pod)
	if i < 0 {
		return false
	}
	p := m.podOf(m.attempts[i])
	return p != nil && p.group == ""
}

func (m *Model) assume(step *trace.Step) { m.assumeOn(m.podOf(m.endAttempt(step.Pod)), step.Node) }

// assumeOn follows an attempt's success. From now on the pod counts on its node, and needs no nomination.
func (m *Model) assumeOn(p *pod, node string) {
	m.moveTo(p, trace.Assumed)
	p.assumedOn = node
	m.reserve(p, "")
	m.outdate(p)
	if m.publishesNode {
		m.publish(p, node)
	}
}

// canBind refuses a binding that has succeeded but, with a lagging watch, not been seen to.
func (m *Model) canBind(step *trace.Step) bool {
	p := m.byName[step.Pod]
	if p == nil || p.place() != trace.Assumed {
		return false
	}
	boundTo := func(o object) bool { return o.name == p.name && o.uid == p.uid && o.node != "" }
	return !slices.ContainsFunc(m.cluster.backlog, boundTo)
}

// bind ends a binding. One that fails, or finds its pod deleted, counts as an attempt that erred.
func (m *Model) bind(step *trace.Step) {
	p := m.byName[step.Pod]
	if !step.Error && m.cluster.holds(p.object) {
		o := m.cluster.objects[p.name]
		o.node = p.assumedOn
		m.write(o)
		return
	}
	m.failBinding(p)
	m.reportFailure(p, !m.keepsPublished(0))
}

// failBinding takes a pod off its node and back into the queue.
func (m *Model) failBinding(p *pod) {
	m.vacate(p)
	p.assumedOn, p.released = "", 0
	m.requeue(p, 0, 0)
	if m.keepsPublished(0) {
		p.nominatedTo = p.published
	}
}

// bound follows the delivery of a version that names a node.
func (m *Model) bound(p *pod) {
	m.moveTo(p, trace.Bound)
	p.assumedOn, p.nominatedTo = "", ""
}
