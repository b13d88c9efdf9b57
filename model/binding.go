package model

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/trace"
)

func (p *pod) onNode() string { return cmp.Or(p.node, p.assumedOn) }

// fitsAlone says whether a pod in flight can have the node to itself.
// It cannot if another pod is on the node, or is nominated to the node with the same or a higher priority.
func (m *Model) fitsAlone(assume *trace.Step) (surely, possibly bool) {
	p := m.byName[assume.Pod]
	for _, other := range m.pods {
		reserved := other.nominatedTo == assume.Node && other.priority >= p.priority
		if other != p && (reserved || other.onNode() == assume.Node) {
			return false, false
		}
	}
	// A node that was vacated during the attempt may still be refused: a scheduler uses a snapshot from the start of the attempt.
	return !slices.Contains(m.attempts[m.oldestAttempt(p.name)].vacated, assume.Node), true
}

// vacate records that p has left its node, and raises NodeFreed for the other pods.
func (m *Model) vacate(p *pod) {
	for i := range m.attempts {
		m.attempts[i].noteVacated(p.onNode())
	}
	m.raiseNodeFreed(p, everybody)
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

// assumeOn makes p assumed after a successful attempt. The pod now counts on the node, so its nomination is cleared.
func (m *Model) assumeOn(p *pod, node string) {
	m.moveTo(p, trace.Assumed)
	p.assumedOn = node
	m.reserve(p, "")
	m.outdateStalledWrite(p)
	if m.writesAssumedNode {
		m.writeNominatedNodeName(p, node)
	}
}

// canBind is true for an assumed pod, unless its binding has already succeeded and the lagging watch has not delivered that yet.
func (m *Model) canBind(step *trace.Step) bool {
	p := m.byName[step.Pod]
	if p == nil || p.place() != trace.Assumed {
		return false
	}
	boundTo := func(o object) bool { return o.name == p.name && o.uid == p.uid && o.node != "" }
	return !slices.ContainsFunc(m.cluster.backlog, boundTo)
}

// bind ends a binding. If the binding fails or the pod has been deleted, it counts as an attempt that failed with an error.
func (m *Model) bind(step *trace.Step) {
	p := m.byName[step.Pod]
	if !step.Error && m.cluster.holds(p.object) {
		o := m.cluster.objects[p.name]
		o.node = p.assumedOn
		m.write(o)
		return
	}
	m.failBinding(p)
	m.reportFailure(p, !m.keepsNominatedNodeName(0))
}

// failBinding takes an assumed pod off its node and requeues it.
func (m *Model) failBinding(p *pod) {
	m.vacate(p)
	p.assumedOn, p.released = "", 0
	m.requeue(p, 0, 0)
	if m.keepsNominatedNodeName(0) {
		p.nominatedTo = p.nominatedNodeName
	}
}

// markBound handles the delivery of a pod version that has a spec.nodeName.
func (m *Model) markBound(p *pod) {
	m.moveTo(p, trace.Bound)
	p.assumedOn, p.nominatedTo = "", ""
}
