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

// members returns those of a tree's members whose place passes the test.
func (m *Model) members(root groupKey, test func(trace.Place) bool) (found []*pod) {
	for _, p := range m.pods {
		if p.rooted() && p.root == root && test(p.place()) {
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
	return m.members(p.root, inEntry)
}

// entries returns the entry of each tree that has one.
func (m *Model) entries() map[groupKey][]*pod {
	entries := map[groupKey][]*pod{}
	for _, p := range m.pods {
		if p.group != "" && inEntry(p.place()) {
			entries[p.root] = append(entries[p.root], p)
		}
	}
	return entries
}

// entryGates says which gates are closed for any member of an entry, and for how many some are.
type entryGates struct {
	closed    trace.Plugins
	refusable int
}

// forMember returns what stands in the way of a member for which some gates are closed.
func (e entryGates) forMember(own trace.Plugins) closedGates {
	return closedGates{own: own, entry: e.closed, forAnother: e.refusable > 1 || e.refusable == 1 && own == 0}
}

func (m *Model) gatesOfEntry(entry []*pod) (gates entryGates) {
	for _, p := range entry {
		if closed := m.closedFor(p); closed != 0 {
			gates = entryGates{gates.closed | closed, gates.refusable + 1}
		}
	}
	return gates
}

func (m *Model) gatesByRoot() map[groupKey]entryGates {
	gates := map[groupKey]entryGates{}
	for root, entry := range m.entries() {
		gates[root] = m.gatesOfEntry(entry)
	}
	return gates
}

// changeEntry changes every member of an entry by one rule.
func (m *Model) changeEntry(entry []*pod, rule func(closed closedGates, s state, next *states)) {
	gates := m.gatesOfEntry(entry)
	for _, p := range entry {
		closed := gates.forMember(m.closedFor(p))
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
