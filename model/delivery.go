package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// deliver passes a pod version to the queue, as the scheduler's informer event handlers do.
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

// add handles the first version of a pod. An unbound pod that is in no group goes through the gates to active.
func (m *Model) add(o object) {
	switch p := m.newPod(o); {
	case o.node != "":
		m.markBound(p)
	case o.group != "":
		m.join(p)
	default:
		m.change(p, func(s state, next *states) { m.admit(m.gatesOf(p), s, trace.Active, next) })
	}
}

// newPod starts tracking a pod: it sets the timestamp, and nominates the pod to its status.nominatedNodeName.
// The caller sets the place.
func (m *Model) newPod(o object) *pod {
	fresh := state{queueingParams: queueingParams{timestamp: m.now, backoffEnd: longAgo}}
	p := &pod{object: o, states: states{fresh}, arrived: m.now, nominatedTo: o.nominatedNodeName}
	p.root = m.groups.forest.rootOf(groupKey{name: o.group})
	m.pods = append(m.pods, p)
	m.byName[o.name] = p
	return p
}

// update handles a new version of a known pod. Each type of change, such as a label change, is an event for this pod only.
func (m *Model) update(p *pod, o object) {
	old := p.object
	p.object = o
	if o.node != "" {
		m.markBound(p)
		m.leaveQueue(p, old)
		return
	}
	hints := hintsOnUpdate(old, o)
	if m.traits.NoHints {
		m.recordEvent(p, inFlightEvents{mayWake: true})
	} else {
		m.recordEvent(p, inFlightEvents{queueHints: union(hints)})
	}
	if p.place().Queued() {
		m.renominate(p, old)
		if o.group != "" {
			m.updateMember(p, hints)
		} else {
			m.wakeByUpdate(p, hints)
		}
	}
	nodeNameCleared := old.nominatedNodeName != "" && old.nominatedNodeName != o.nominatedNodeName
	if p.place() != trace.Assumed && (nodeNameCleared || m.justReleased(p)) {
		m.confirmRelease(p)
	}
}

// hintsOnUpdate returns one set for each type of change between two versions: the plugins whose hints answer Queue to it.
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
	m.leaveQueue(p, p.object)
}

// leaveQueue releases the nomination of a bound or deleted pod, and takes it out of its group's entry.
// last is its last unbound version.
func (m *Model) leaveQueue(p *pod, last object) {
	if last.nominatedNodeName != "" || p.released != 0 {
		m.confirmRelease(p)
	}
	if p.group != "" {
		m.leaveEntry(m.entryOf(p), inEntry(p.place()))
	}
}
