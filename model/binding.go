package model

import (
	"cmp"
	"slices"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

func (m *Model) canAssume(name string) bool {
	i := m.oldestAttempt(name)
	if i < 0 {
		return false
	}
	p := m.podOf(m.attempts[i])
	return p != nil && p.group == ""
}

// Fits says whether an assume step that applies finds room on its node. Where
// it finds none, the attempt fails as if the fit plugin had rejected the pod.
func (m *Model) Fits(assume trace.Step) (surely, possibly bool) {
	if !assume.Exclusive {
		return true, true
	}
	p := m.byName[assume.Pod]
	for _, other := range m.pods {
		reserved := other.nominatedTo == assume.Node && other.priority >= p.priority
		if other != p && (reserved || other.onNode() == assume.Node) {
			m.reach(condition.NodeHeld)
			return false, false
		}
	}
	// A scheduler decides on the nodes as they were when the attempt began.
	m.reach(condition.NodeFree)
	return !m.attempts[m.oldestAttempt(p.name)].staleView, true
}

func (p *pod) onNode() string { return cmp.Or(p.node, p.assumedOn) }

func (m *Model) vacate() {
	for i := range m.attempts {
		m.attempts[i].staleView = true
	}
}

func (m *Model) assume(step trace.Step) {
	p := m.podOf(m.endAttempt(step.Pod))
	if p.nominatedTo != "" {
		m.reach(condition.AssumedNominee)
	}
	m.reach(condition.Assumed)
	m.moveTo(p, trace.Assumed)
	p.assumedOn, p.nominatedTo = step.Node, ""
	if m.publishesNode {
		m.publish(p, step.Node)
	}
}

// publish writes status.nominatedNodeName, if the pod still exists.
func (m *Model) publish(p *pod, node string) {
	o := m.cluster.objects[p.name]
	if !m.cluster.holds(p.object) || o.published == node {
		return
	}
	if node == "" {
		m.reach(condition.Unpublished)
	} else {
		m.reach(condition.Published)
	}
	o.published = node
	m.write(o)
}

// canBind refuses a binding that has succeeded but, with a lagging watch, not been seen to.
func (m *Model) canBind(name string) bool {
	p := m.byName[name]
	if p == nil || p.place() != trace.Assumed {
		return false
	}
	boundTo := func(o object) bool { return o.name == name && o.uid == p.uid && o.node != "" }
	return !slices.ContainsFunc(m.cluster.backlog, boundTo)
}

func (m *Model) bind(step trace.Step) {
	p := m.byName[step.Pod]
	if !step.Error && m.cluster.holds(p.object) {
		o := m.cluster.objects[p.name]
		o.node = p.assumedOn
		m.write(o)
		return
	}
	m.reach(condition.BindingFailed)
	p.assumedOn = ""
	m.vacate()
	m.requeue(p, 0, 0)
	m.retract(p)
}

func (m *Model) bound(p *pod) {
	m.reach(condition.Bound)
	m.moveTo(p, trace.Bound)
	p.assumedOn, p.nominatedTo = "", ""
}

// restart forgets all that the queue held, and delivers every pod again, oldest first.
func (m *Model) restart() {
	m.pods, m.attempts, m.popper = nil, nil, idle
	clear(m.byName)
	m.groups.open = ""
	m.cluster.lagging, m.cluster.backlog = false, nil
	var objects []object
	for _, o := range m.cluster.objects {
		objects = append(objects, o)
	}
	slices.SortFunc(objects, func(a, b object) int {
		return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.name, b.name))
	})
	for _, o := range objects {
		if !o.withdrawn && o.published != "" && o.node == "" {
			m.reach(condition.RestartedPublished)
		}
		m.deliver(o)
	}
}
