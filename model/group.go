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
	// open is the root group whose attempt is open. popped holds the possible states of its entry when it was popped.
	open   groupKey
	popped states
}

func (g *groups) attempting() bool { return g.open != groupKey{} }

// join queues a member that was just added or has just failed.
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

// joinInTurn builds a new entry with the same result as calling join for each member, but in linear time.
// Once a gate refuses a member, the later members find the entry gated, and the gates do not run for them.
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

// leaveEntry updates an entry after some members of its tree were removed. wereInEntry says whether they were in the entry.
func (m *Model) leaveEntry(entry []*pod, wereInEntry bool) {
	if wereInEntry {
		m.changeEntry(entry, m.readmit)
		return
	}
	// The gates may still run, because a queue may take the entry out of its pool to search it for the removed members.
	m.changeEntry(entry, func(closed closedGates, s state, next *states) {
		next.require(s)
		m.readmit(closed, tolerated(s), next)
	})
}

func (m *Model) requeueMember(p *pod, rejectors, pendingPlugins trace.Plugins) {
	p.states = states{state{rejectors: rejectors, pendingPlugins: pendingPlugins}.in(trace.InFlight)}
	m.join(p)
}

// admitIncomplete moves the incomplete members of a tree into its entry.
// A queue may move them one at a time and in any order, which is the reason for each tolerated state here.
func (m *Model) admitIncomplete(root groupKey) {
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
	// A blocked pop may take the entry before all members have joined. The rest are then pending, and no gate has run for them.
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
		// For the same reason, a member may be popped before another member's closed gate can hold it back.
		if m.popper == waiting {
			m.readmit(closedGates{own: closed.own}, tolerated(s), next)
		}
	})
}

// entryFor returns the possible states of the entry that the newcomers join. The entry is new if it has no members yet.
func (m *Model) entryFor(newcomers, entry []*pod) states {
	if len(entry) > 0 {
		return entry[0].states
	}
	// A new entry's timestamp may be the current time, or the arrival time of any member.
	possible := states{newEntry(m.now)}
	for _, p := range newcomers {
		possible.tolerate(newEntry(p.arrived))
	}
	return possible
}

// openGroup starts a group's attempt when its entry is popped.
func (m *Model) openGroup(member *pod) {
	m.groups.open, m.groups.popped = member.root, slices.Clone(member.states)
}

func (m *Model) canEndGroup(step *trace.Step) bool { return m.groups.open.name == step.Group }

// endGroup ends a group's attempt. The pending members form a new entry, in active after a success and otherwise in backoff.
func (m *Model) endGroup(step *trace.Step) {
	if m.traits.EndsGroupsWhole() {
		m.endMembers(step.Outcome)
	}
	members := m.members(m.groups.open, is(trace.Pending))
	m.groups.open = groupKey{}
	limit := time.Duration(float64(m.settings.MaxBackoff) * math.Sqrt(float64(len(members))))
	var entry states
	for _, s := range m.groups.popped {
		if step.Outcome == trace.Succeeded {
			entry.require(newEntry(m.now))
			// The remaining members may also keep the entry's old timestamp.
			entry.tolerate(newEntry(s.timestamp))
		} else {
			entry.require(state{queueingParams: m.failed(s.in(trace.Backoff).queueingParams, step.Outcome == trace.Errored, limit)})
		}
	}
	for _, p := range members {
		m.putInEntry(p, entry)
	}
	m.changeEntry(members, m.readmit)
}
