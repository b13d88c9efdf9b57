package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// A group's entry has no state of its own. Each member in it carries the
// entry's queueingParams, and moves by the rules of a single pod, but for one
// thing: a gate that is closed for one member is closed for all.

func inEntry(place trace.Place) bool {
	return place == trace.Active || place == trace.Backoff || place.Parked()
}

// members returns those of a group's members whose place passes the test.
func (m *Model) members(group string, test func(trace.Place) bool) (found []*pod) {
	for _, p := range m.pods {
		if p.group == group && test(p.place()) {
			found = append(found, p)
		}
	}
	return found
}

func is(place trace.Place) func(trace.Place) bool {
	return func(other trace.Place) bool { return other == place }
}

// entryOf returns the pods that pop together with p.
func (m *Model) entryOf(p *pod) []*pod {
	if p.group == "" {
		return []*pod{p}
	}
	return m.members(p.group, inEntry)
}

// entries returns the entry of each group that has one.
func (m *Model) entries() map[string][]*pod {
	entries := map[string][]*pod{}
	for _, p := range m.pods {
		if p.group != "" && inEntry(p.place()) {
			entries[p.group] = append(entries[p.group], p)
		}
	}
	return entries
}

// closedForAny returns the gates that are closed for any member of an entry.
func (m *Model) closedForAny(entry []*pod) (closed trace.Plugins) {
	for _, p := range entry {
		closed |= m.closedFor(p)
	}
	return closed
}

func (m *Model) closedByGroup() map[string]trace.Plugins {
	closed := map[string]trace.Plugins{}
	for group, entry := range m.entries() {
		closed[group] = m.closedForAny(entry)
	}
	return closed
}

// changeEntry changes every member of an entry by one rule.
func (m *Model) changeEntry(entry []*pod, rule func(closed closedGates, s state, next *states)) {
	closedForAny := m.closedForAny(entry)
	for _, p := range entry {
		closed := closedGates{own: m.closedFor(p), entry: closedForAny}
		m.change(p, func(s state, next *states) { rule(closed, s, next) })
	}
}

// newEntry returns an entry that has yet to pass the gates.
func newEntry(stamp time.Duration) state {
	return state{queueingParams: queueingParams{place: trace.Active, stamp: stamp, due: longAgo}}
}

// putInEntry makes p a member of an entry, which is in one of the given states.
func (m *Model) putInEntry(p *pod, entry states) {
	m.change(p, func(s state, next *states) {
		for _, e := range entry {
			s.queueingParams = e.queueingParams
			next.require(s)
		}
	})
}

// readmit follows a change of an entry's members: the entry goes back to its pool, through the gates unless it is parked.
func (m *Model) readmit(closed closedGates, s state, next *states) {
	switch s.place {
	case trace.Active:
		m.admit(closed, s, trace.Active, next)
	case trace.Backoff:
		m.wake(closed, s, queueAfterBackoff, next)
	default:
		next.require(s)
	}
}
