package model

import (
	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// eventForGroups offers a cluster event to each gated entry. The entry blames
// one of the gates that were shut, and which one cannot be seen.
func (m *Model) eventForGroups(event trace.Step) {
	registered := event.Trigger.Plugins()
	for group := range m.groups.priority {
		entry := m.members(group, inEntry)
		var shut trace.Plugins
		for _, p := range entry {
			for _, s := range p.states {
				shut |= s.shut
			}
		}
		if shut&registered != 0 {
			m.wakeEntry(entry, shut&^registered == 0, func(p *pod) []trace.Plugins {
				return []trace.Plugins{m.listenersOf(event, p)}
			})
		}
	}
}

func (m *Model) updateMember(updated *pod, kinds []trace.Plugins) {
	if !inEntry(updated.place()) {
		return
	}
	m.wakeEntry(m.entryOf(updated), true, func(p *pod) []trace.Plugins {
		if p == updated {
			return kinds
		}
		return nil
	})
}

// wakeEntry wakes a gated entry if any member is woken by the plugins that
// hints returns for it. A member that no plugin rejected has nothing to wait
// for, and may wake the entry on anything.
func (m *Model) wakeEntry(entry []*pod, surelySeen bool, hints func(*pod) []trace.Plugins) {
	var urges []urge
	must := false
	for _, p := range entry {
		kinds := hints(p)
		must = must || p.states.every(func(s state) bool { return s.urgeOf(listeners(kinds)) != stay })
		for _, s := range p.states {
			if s.rejectors == 0 {
				urges = append(urges, afterBackoff)
			}
			for _, plugins := range kinds {
				if u := s.urgeOf(plugins); u != stay {
					urges = append(urges, u)
				}
			}
		}
	}
	for _, p := range entry {
		m.change(p, func(s state, next *states) {
			if s.place.Parked() && len(urges) > 0 {
				m.reach(condition.EntryWoken)
				m.wakeByAny(p, s, urges, next)
			}
			if !s.place.Parked() || !must || !surelySeen {
				next.allow(s)
			}
		})
	}
}

// activateMember activates the entry. If the member is not in it, the entry may be left alone.
func (m *Model) activateMember(member *pod) {
	surely := inEntry(member.place())
	for _, p := range m.entryOf(member) {
		m.change(p, func(s state, next *states) {
			m.activateFrom(p, s, next)
			if !surely {
				next.allow(s)
			}
		})
	}
}
