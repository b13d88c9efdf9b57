package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// eventForGroups applies a cluster event to each gated entry. The entry's gating plugin is one of the gates that refused it, but
// the suite cannot see which. So the event is sure to reach the entry only if all those gates registered for it.
func (m *Model) eventForGroups(event *trace.Step) {
	registered := event.Trigger.Plugins()
	for _, entry := range m.entries() {
		var gatedBy trace.Plugins
		for _, p := range entry {
			for _, s := range p.states {
				gatedBy |= s.gatedBy
			}
		}
		passing := passingPreCheck(event, entry)
		if gatedBy&registered == 0 || len(passing) == 0 {
			continue
		}
		hintsFor := func(p *pod) []trace.Plugins { return []trace.Plugins{m.hintsOnEvent(event, p)} }
		strategies, _ := entryStrategies(entry, hintsFor)
		_, sure := entryStrategies(passing, hintsFor)
		m.wakeEntry(entry, strategies, sure && gatedBy&^registered == 0)
	}
}

// updateMember applies the update of one member to its entry, which may wake the entry if it is gated.
func (m *Model) updateMember(updated *pod, hints []trace.Plugins) {
	if !inEntry(updated.place()) {
		return
	}
	entry := m.entryOf(updated)
	strategies, sure := entryStrategies(entry, func(p *pod) []trace.Plugins {
		if p == updated {
			return hints
		}
		return nil
	})
	m.wakeEntry(entry, strategies, sure)
}

// entryStrategies returns the strategies with which the members' hints may wake an entry, and whether the entry must wake.
func entryStrategies(entry []*pod, hintsFor func(*pod) []trace.Plugins) (strategies []strategy, sure bool) {
	for _, p := range entry {
		hints := hintsFor(p)
		sure = sure || p.states.every(func(s state) bool { return s.strategyFor(union(hints)) != queueSkip })
		for _, s := range p.states {
			if s.rejectors == 0 {
				// A member that no plugin rejected has nothing to wait for, so any event may wake the entry.
				strategies = append(strategies, queueAfterBackoff)
			}
			strategies = append(strategies, s.strategiesFor(hints)...)
		}
	}
	return withoutRepeats(strategies), sure
}

// withoutRepeats drops duplicates, for speed. It keeps the first two elements, since wakeByAny checks for more than one.
func withoutRepeats(strategies []strategy) (few []strategy) {
	for _, strategy := range strategies {
		if len(few) < 2 || !slices.Contains(few, strategy) {
			few = append(few, strategy)
		}
	}
	return few
}

// wakeEntry wakes an entry if it is gated. If sure is false, the entry may also stay gated.
func (m *Model) wakeEntry(entry []*pod, strategies []strategy, sure bool) {
	m.changeEntry(entry, func(closed closedGates, s state, next *states) {
		switch {
		case !s.place.Parked():
			next.require(s)
		case sure:
			m.wakeByAny(closed, s, strategies, next)
		default:
			m.wakeByAny(closed, tolerated(s), strategies, next)
			next.require(s)
		}
	})
}

// activateMember handles the activation of a member, which activates its whole entry.
func (m *Model) activateMember(member *pod) {
	if !inEntry(member.place()) {
		m.activateFromOutside(member.root)
		return
	}
	m.changeEntry(m.entryOf(member), m.activateFrom)
}

// activateFromOutside handles the activation of a member that is not in its group's entry. The entry may be activated or not.
func (m *Model) activateFromOutside(root groupKey) {
	m.changeEntry(m.members(root, inEntry), func(closed closedGates, s state, next *states) {
		m.activateFrom(closed, s, next)
		next.tolerate(s)
	})
}
