package model

import (
	"slices"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// add sends a new pod to active, through the gates.
func (m *Model) add(o object) {
	fresh := state{slot: slot{stamp: m.now, due: longAgo}}
	p := &pod{object: o, states: states{fresh}, arrived: m.now}
	m.pods = append(m.pods, p)
	m.byName[o.name] = p
	if o.node != "" {
		m.bound(p)
		return
	}
	m.reserve(p, o.published)
	if o.group != "" {
		m.join(p)
		return
	}
	m.change(p, func(s state, next *states) { m.admit(p, s, trace.Active, next) })
}

// update replaces the object. Each kind of change is an event for this pod alone.
func (m *Model) update(p *pod, o object) {
	old := p.object
	p.object = o
	switch place := p.place(); {
	case o.node != "":
		m.bound(p)
	case place == trace.InFlight:
		m.reach(condition.UpdatedInFlight)
		if m.traits.NoHints {
			m.hear(p, news{unsure: true})
		} else {
			m.hear(p, news{heard: listeners(changes(old, o))})
		}
	case place.Queued():
		m.renominate(p, old)
		if o.group != "" {
			m.updateMember(p, changes(old, o))
		} else {
			m.wakeByUpdate(p, changes(old, o))
		}
	}
}

// changes returns, for each kind of change between two versions, the plugins that registered for it.
func changes(old, o object) []trace.Plugins {
	var kinds []trace.Plugins
	if old.labels != o.labels || old.hold != o.hold {
		kinds = append(kinds, trace.LabelChange.Plugins())
	}
	if old.tolerations != o.tolerations {
		kinds = append(kinds, trace.TolerationChange.Plugins())
	}
	if old.gates && !o.gates {
		kinds = append(kinds, trace.GatesRemoved.Plugins())
	}
	return kinds
}

func listeners(kinds []trace.Plugins) (all trace.Plugins) {
	for _, plugins := range kinds {
		all |= plugins
	}
	return all
}

// remove forgets a pod. Its attempt, if it has one, stays open.
func (m *Model) remove(p *pod) {
	m.pods = slices.DeleteFunc(m.pods, func(other *pod) bool { return other == p })
	delete(m.byName, p.name)
	if p.states[0].rejectors != 0 {
		m.reach(condition.DeletedRejected)
	}
	if p.nominatedTo != "" {
		m.reach(condition.DeletedNominee)
	}
	if p.place().OnNode() {
		m.vacate()
	}
	if p.group != "" {
		m.leave(p)
	}
}
