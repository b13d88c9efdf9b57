package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// deliver tells the queue of a version, as a scheduler's event handlers do.
func (m *Model) deliver(o object) {
	p := m.byName[o.name]
	switch {
	case o.withdrawn && p != nil:
		m.remove(p)
	case o.withdrawn:
	case p == nil:
		m.add(o)
	default:
		m.update(p, o)
	}
}

// add admits a new pod to active.
func (m *Model) add(o object) {
	switch p := m.newPod(o); {
	case o.node != "":
		m.bound(p)
	case o.group != "":
		m.join(p)
	default:
		m.change(p, func(s state, next *states) { m.admit(m.gatesOf(p), s, trace.Active, next) })
	}
}

// newPod stamps a pod and reserves its published node. The pod has no place yet.
func (m *Model) newPod(o object) *pod {
	fresh := state{queueingParams: queueingParams{stamp: m.now, due: longAgo}}
	p := &pod{object: o, states: states{fresh}, arrived: m.now, nominatedTo: o.published}
	p.root = m.groups.forest.rootOf(groupKey{name: o.group})
	m.pods = append(m.pods, p)
	m.byName[o.name] = p
	return p
}

// update replaces the object. Each kind of change is an event for this pod alone.
func (m *Model) update(p *pod, o object) {
	old := p.object
	p.object = o
	if o.node != "" {
		m.bound(p)
		m.dropOut(p, old)
		return
	}
	hints := hintsOnUpdate(old, o)
	if m.traits.NoHints {
		m.hear(p, inFlightEvents{mayWake: true})
	} else {
		m.hear(p, inFlightEvents{queueHints: union(hints)})
	}
	if p.place().Queued() {
		m.renominate(p, old)
		if o.group != "" {
			m.updateMember(p, hints)
		} else {
			m.wakeByUpdate(p, hints)
		}
	}
	unpublished := old.published != "" && old.published != o.published
	if p.place() != trace.Assumed && (unpublished || m.justReleased(p)) {
		m.confirmRelease(p)
	}
}

// hintsOnUpdate returns, for each kind of change between two versions, the plugins whose hints say Queue.
func hintsOnUpdate(old, o object) (hints []trace.Plugins) {
	if old.labels != o.labels || old.holdLabel != o.holdLabel {
		hints = append(hints, trace.LabelChange.Plugins())
	}
	if old.tolerations != o.tolerations {
		hints = append(hints, trace.TolerationChange.Plugins())
	}
	if old.schedulingGates && !o.schedulingGates {
		hints = append(hints, trace.GatesRemoved.Plugins())
	}
	return hints
}

func union(sets []trace.Plugins) (all trace.Plugins) {
	for _, plugins := range sets {
		all |= plugins
	}
	return all
}

// remove forgets a pod. Its attempt, if it has one, stays open.
func (m *Model) remove(p *pod) {
	m.pods = slices.DeleteFunc(m.pods, func(other *pod) bool { return other == p })
	delete(m.byName, p.name)
	if p.place().OnNode() {
		m.vacate(p)
	}
	m.reserve(p, "")
	m.dropOut(p, p.object)
}

// dropOut follows a pod's binding or deletion, given its last version before that.
func (m *Model) dropOut(p *pod, last object) {
	if last.published != "" || p.released != 0 {
		m.confirmRelease(p)
	}
	if p.group != "" {
		m.leaveEntry(m.entryOf(p), inEntry(p.place()))
	}
}
