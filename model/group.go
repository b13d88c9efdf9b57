package model

import (
	"math"
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// groups is what the queue knows of pod groups.
type groups struct {
	// priority has a key for each group whose object exists.
	priority map[string]int32
	// open is the group whose attempt is open, and popped its entry's possible states at the pop.
	open   string
	popped states
}

func (g *groups) exists(name string) bool {
	_, ok := g.priority[name]
	return ok
}

// join takes in a member that was added, or that failed.
func (m *Model) join(p *pod) {
	switch {
	case !m.groups.exists(p.group):
		m.moveTo(p, trace.Incomplete)
	case m.groups.open == p.group:
		m.moveTo(p, trace.Pending)
	default:
		others := m.members(p.group, inEntry)
		if len(others) == 0 {
			m.putInEntry(p, states{newEntry(m.now)})
		} else {
			m.putInEntry(p, others[0].states)
		}
		m.changeEntry(append(others, p), m.readmit)
	}
}

// joinInTurn forms a new entry as a join of each member would, in linear time:
// those that come after the first to be refused find the entry gated, and skip the gates.
func (m *Model) joinInTurn(members []*pod) {
	asked := members
	refused := slices.IndexFunc(members, func(p *pod) bool { return m.closedFor(p) != 0 })
	if refused >= 0 {
		asked = members[:refused+1]
	}
	for _, p := range asked {
		m.putInEntry(p, states{newEntry(m.now)})
	}
	m.changeEntry(asked, m.readmit)
	for _, p := range members[len(asked):] {
		m.putInEntry(p, members[0].states)
	}
}

// leave follows a member's deletion.
func (m *Model) leave(p *pod) {
	entry := m.entryOf(p)
	if inEntry(p.place()) {
		m.changeEntry(entry, m.readmit)
		return
	}
	// A queue may take the entry out to look for the member.
	m.changeEntry(entry, func(closed closedGates, s state, next *states) {
		next.require(s)
		m.readmit(closed, tolerated(s), next)
	})
}

func (m *Model) requeueMember(p *pod, rejectors, pendingPlugins trace.Plugins) {
	p.states = states{state{rejectors: rejectors, pendingPlugins: pendingPlugins}.in(trace.InFlight)}
	m.join(p)
}

func (m *Model) lacksGroup(step *trace.Step) bool { return !m.groups.exists(step.Group) }

// addGroup forms an entry of the incomplete members. A queue may take them in
// one at a time, in any order, and every tolerance here follows from that.
func (m *Model) addGroup(step *trace.Step) {
	m.groups.priority[step.Group] = step.Priority
	members := m.members(step.Group, is(trace.Incomplete))
	if m.groups.open == step.Group {
		for _, p := range members {
			m.moveTo(p, trace.Pending)
		}
		return
	}
	// Any member may stamp the entry with its own arrival. The earliest and now cover all between.
	earliest := m.now
	for _, p := range members {
		earliest = min(earliest, p.arrived)
	}
	for _, p := range members {
		m.putInEntry(p, states{newEntry(m.now), tolerated(newEntry(earliest))})
	}
	refusable := 0
	for _, p := range members {
		if m.closedFor(p) != 0 {
			refusable++
		}
	}
	m.changeEntry(members, func(closed closedGates, s state, next *states) {
		m.admit(closed, s, trace.Active, next)
		if refusable > 1 || refusable == 1 && closed.own == 0 {
			// A member that finds the entry gated by another skips the gates.
			next.tolerate(m.refused(s, closed))
		}
		// A waiting pop may take the first few members, before a gated one has come. The rest are then pending.
		if m.popper == waiting && closed.own == 0 {
			next.tolerate(s)
		}
		if m.popper == waiting && len(members) > 1 {
			next.tolerate(s.in(trace.Pending))
		}
	})
}

func (m *Model) hasGroup(step *trace.Step) bool { return m.groups.exists(step.Group) }

func (m *Model) deleteGroup(step *trace.Step) {
	delete(m.groups.priority, step.Group)
	for _, p := range m.members(step.Group, trace.Place.Queued) {
		m.moveTo(p, trace.Incomplete)
	}
}

// openGroup begins a group's attempt, at the pop of its entry.
func (m *Model) openGroup(member *pod) {
	m.groups.open, m.groups.popped = member.group, slices.Clone(member.states)
}

func (m *Model) canEndGroup(step *trace.Step) bool { return m.groups.open == step.Group }

// endGroup forms the entry again from the pending members: active after a success, else backing off.
func (m *Model) endGroup(step *trace.Step) {
	if m.traits.WholeGroups {
		m.endMembers(step.Outcome)
	}
	m.groups.open = ""
	members := m.members(step.Group, is(trace.Pending))
	limit := time.Duration(float64(m.settings.MaxBackoff) * math.Sqrt(float64(len(members))))
	var entry states
	for _, s := range m.groups.popped {
		if step.Outcome == trace.Succeeded {
			entry.require(newEntry(m.now))
			// The rest of a group may keep its turn.
			entry.tolerate(newEntry(s.stamp))
		} else {
			entry.require(state{queueingParams: m.failed(s.in(trace.Backoff).queueingParams, step.Outcome == trace.Errored, limit)})
		}
	}
	for _, p := range members {
		m.putInEntry(p, entry)
	}
	m.changeEntry(members, m.readmit)
}
