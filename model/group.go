package model

import (
	"math"
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// groups is what the queue knows of pod groups.
type groups struct {
	forest forest
	// open is the root whose attempt is open, and popped its entry's possible states at the pop.
	open   groupKey
	popped states
}

func (g *groups) attempting() bool { return g.open != groupKey{} }

// join takes in a member that was added, or that failed.
func (m *Model) join(p *pod) {
	switch {
	case !p.rooted():
		m.moveTo(p, trace.Incomplete)
	case m.groups.open == p.root:
		m.moveTo(p, trace.Pending)
	default:
		others := m.members(p.root, inEntry)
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

// leaveEntry follows the loss of some members of a tree, which were in its entry or not.
func (m *Model) leaveEntry(entry []*pod, wereInIt bool) {
	if wereInIt {
		m.changeEntry(entry, m.readmit)
		return
	}
	// A queue may take the entry out to look for them.
	m.changeEntry(entry, func(closed closedGates, s state, next *states) {
		next.require(s)
		m.readmit(closed, tolerated(s), next)
	})
}

func (m *Model) requeueMember(p *pod, rejectors, pendingPlugins trace.Plugins) {
	p.states = states{state{rejectors: rejectors, pendingPlugins: pendingPlugins}.in(trace.InFlight)}
	m.join(p)
}

// complete takes the incomplete members of a tree into its entry. A queue may take
// them in one at a time, in any order, and every tolerance here follows from that.
func (m *Model) complete(root groupKey) {
	newcomers, entry := m.members(root, is(trace.Incomplete)), m.members(root, inEntry)
	switch {
	case len(newcomers) == 0:
		return
	case m.groups.open == root:
		for _, p := range newcomers {
			m.moveTo(p, trace.Pending)
		}
		return
	}
	shared := m.entryFor(newcomers, entry)
	for _, p := range newcomers {
		m.putInEntry(p, shared)
	}
	entry = append(entry, newcomers...)
	// A waiting pop may take the entry before all have come. The rest are then pending, and have met no gate.
	if m.popper == waiting && len(entry) > 1 {
		for _, p := range newcomers {
			m.change(p, func(s state, next *states) {
				next.require(s)
				next.tolerate(s.in(trace.Pending))
			})
		}
	}
	m.changeEntry(entry, func(closed closedGates, s state, next *states) {
		m.readmit(closed, s, next)
		// So a member that has come need not be held by the gates of another.
		if m.popper == waiting {
			m.readmit(closedGates{own: closed.own}, tolerated(s), next)
		}
	})
}

// entryFor returns the possible states of the entry that some newcomers join.
func (m *Model) entryFor(newcomers, entry []*pod) states {
	if len(entry) > 0 {
		return entry[0].states
	}
	// Any member may stamp a new entry with its own arrival.
	stamped := states{newEntry(m.now)}
	for _, p := range newcomers {
		stamped.tolerate(newEntry(p.arrived))
	}
	return stamped
}

// openGroup begins a group's attempt, at the pop of its entry.
func (m *Model) openGroup(member *pod) {
	m.groups.open, m.groups.popped = member.root, slices.Clone(member.states)
}

func (m *Model) canEndGroup(step *trace.Step) bool { return m.groups.open.name == step.Group }

// endGroup forms the entry again from the pending members: active after a success, else backing off.
func (m *Model) endGroup(step *trace.Step) {
	if m.traits.WholeGroups {
		m.endMembers(step.Outcome)
	}
	members := m.members(m.groups.open, is(trace.Pending))
	m.groups.open = groupKey{}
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
