package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// A group's entry has no state of its own in the model. Each member holds a copy of the entry's queueingParams and moves like a
// single pod, except that a gate which is closed for one member holds back all of them.

func inEntry(place trace.Place) bool {
	return place == trace.Active || place == trace.Backoff || place.Parked()
}

// members returns the pods under a root group whose place passes the test.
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

// entryOf returns the pods that are popped together with p, or only p if it is in no group.
func (m *Model) entryOf(p *pod) []*pod {
	if p.group == "" {
		return []*pod{p}
	}
	return m.members(p.root, inEntry)
}

// entries returns the members of each group entry, by root group.
func (m *Model) entries() map[groupKey][]*pod {
	entries := map[groupKey][]*pod{}
	for _, p := range m.pods {
		if p.group != "" && inEntry(p.place()) {
			entries[p.root] = append(entries[p.root], p)
		}
	}
	return entries
}

// entryGates holds the gates that are closed for any member of an entry, and the number of members with a closed gate.
type entryGates struct {
	closed    trace.Plugins
	refusable int
}

// forMember returns the gates that hold back one member, given the gates that are closed for that member itself.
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

// changeEntry applies the same change to each possible state of each member of an entry.
func (m *Model) changeEntry(entry []*pod, rule func(closed closedGates, s state, next *states)) {
	gates := m.gatesOfEntry(entry)
	for _, p := range entry {
		closed := gates.forMember(m.closedFor(p))
		m.change(p, func(s state, next *states) { rule(closed, s, next) })
	}
}

// newEntry returns the state of a new entry that is bound for active. The caller must still run the gates.
func newEntry(timestamp time.Duration) state {
	return state{queueingParams: queueingParams{place: trace.Active, timestamp: timestamp, backoffEnd: longAgo}}
}

// putInEntry makes p a member of an entry, by copying the queueingParams of the entry's possible states.
func (m *Model) putInEntry(p *pod, entry states) {
	m.change(p, func(s state, next *states) {
		for _, e := range entry {
			s.queueingParams = e.queueingParams
			next.require(s)
		}
	})
}

// readmit puts an entry back in its pool after its members changed. The gates run again, unless the entry is parked.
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
