package model

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// groups is what the queue knows of pod groups.
//
// A group's entry has no state of its own. Each member in it carries the
// entry's slot, and moves by the rules of a single pod, but for one thing: a
// gate that is closed for one member is closed for all.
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

func (g *groups) accepts(step trace.Step) bool {
	if step.Op == trace.EndGroup {
		return g.open == step.Group
	}
	return g.exists(step.Group) == (step.Op == trace.DeleteGroup)
}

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

// closedForGroup returns the gates that are closed for any member of p's entry.
func (m *Model) closedForGroup(p *pod) (closed trace.Plugins) {
	if p.group != "" {
		for _, member := range m.entryOf(p) {
			closed |= m.closedGates(member)
		}
	}
	return closed
}

// seat gives p the slot of an entry, which is in one of the given states.
func (m *Model) seat(p *pod, entry states) {
	m.change(p, func(s state, next *states) {
		for _, e := range entry {
			s.slot = e.slot
			next.allow(s)
		}
	})
}

// newEntry returns the states of an entry that has yet to pass the gates.
func newEntry(stamps ...time.Duration) (entry states) {
	for _, stamp := range stamps {
		entry.allow(state{slot: slot{place: trace.Active, stamp: stamp, due: longAgo}})
	}
	return entry
}

// join takes in a member that was added, or that failed.
func (m *Model) join(p *pod) {
	entry := m.members(p.group, inEntry)
	switch {
	case !m.groups.exists(p.group):
		m.reach(condition.MemberIncomplete)
		m.moveTo(p, trace.Incomplete)
	case m.groups.open == p.group:
		m.reach(condition.MemberPending)
		m.moveTo(p, trace.Pending)
	case len(entry) == 0:
		m.seat(p, newEntry(m.now))
		m.resettle(p.group, true)
	default:
		m.reach(condition.MemberJoined)
		m.seat(p, entry[0].states)
		m.resettle(p.group, true)
	}
}

// leave follows a member's deletion. If it was not in the entry, the entry may be left alone.
func (m *Model) leave(p *pod) {
	if inEntry(p.place()) {
		m.reach(condition.MemberLeft)
	}
	m.resettle(p.group, inEntry(p.place()))
}

// resettle sends an entry back to its pool, through the gates unless it is parked.
func (m *Model) resettle(group string, surely bool) {
	for _, p := range m.members(group, inEntry) {
		m.change(p, func(s state, next *states) {
			if !surely || s.place.Parked() {
				next.allow(s)
			}
			switch s.place {
			case trace.Active:
				m.admit(p, s, trace.Active, next)
			case trace.Backoff:
				m.wake(p, s, afterBackoff, next)
			}
		})
	}
}

func (m *Model) requeueMember(p *pod, rejectors, urgent trace.Plugins) {
	p.states = states{{slot: slot{place: trace.InFlight}, rejectors: rejectors, urgent: urgent}}
	m.join(p)
}

// addGroup readmits the incomplete members. A queue may do so one at a time,
// in any order: so any of them may stamp the entry, those that find it gated
// skip the gates, and a waiting pop may take the first few.
func (m *Model) addGroup(step trace.Step) {
	m.groups.priority[step.Group] = step.Priority
	members := m.members(step.Group, is(trace.Incomplete))
	stamps := []time.Duration{m.now}
	for _, p := range members {
		m.reach(condition.MembersReadmitted)
		stamps = append(stamps, p.arrived)
	}
	for _, p := range members {
		if m.groups.open == step.Group {
			m.moveTo(p, trace.Pending)
		} else {
			m.seat(p, newEntry(stamps...))
		}
	}
	for _, p := range m.members(step.Group, inEntry) {
		shut := m.closedForGroup(p)
		m.change(p, func(s state, next *states) {
			m.admit(p, s, trace.Active, next)
			if shut != 0 {
				skipped := m.park(s, trace.Gated)
				skipped.shut = shut
				next.allow(skipped)
			}
			if m.popper == waiting && m.closedGates(p) == 0 {
				next.allow(s)
			}
			if m.popper == waiting && len(members) > 1 {
				next.allow(s.in(trace.Pending))
			}
		})
	}
}

func (m *Model) deleteGroup(group string) {
	delete(m.groups.priority, group)
	for _, p := range m.members(group, trace.Place.Queued) {
		m.reach(condition.GroupDissolved)
		m.moveTo(p, trace.Incomplete)
	}
}

// checkMembers objects unless a pop took one whole entry. Members that may be pending instead are so.
func (m *Model) checkMembers(popped []*pod) *Objection {
	entry := slices.DeleteFunc(m.entryOf(popped[0]), func(p *pod) bool {
		return !slices.Contains(popped, p) && p.see(trace.Pending, 0)
	})
	if len(entry) == len(popped) && !slices.ContainsFunc(entry, func(p *pod) bool { return !slices.Contains(popped, p) }) {
		return nil
	}
	return &Objection{WrongMembers, names(entry), names(popped)}
}

func names(pods []*pod) string {
	var list []string
	for _, p := range pods {
		list = append(list, p.name)
	}
	slices.Sort(list)
	return strings.Join(list, ", ")
}

func (m *Model) openGroup(member *pod) {
	m.reach(condition.GroupPopped)
	m.groups.open, m.groups.popped = member.group, slices.Clone(member.states)
}

// endGroup forms the entry again from the members that remain.
func (m *Model) endGroup(step trace.Step) {
	m.groups.open = ""
	members := m.members(step.Group, is(trace.Pending))
	if len(members) == 0 {
		return
	}
	var entry states
	for _, s := range m.groups.popped {
		if step.Outcome == trace.Succeeded {
			m.reach(condition.GroupSucceeded)
			entry = append(entry, newEntry(m.now, s.stamp)...)
			continue
		}
		m.reach(condition.GroupFailed)
		limit := time.Duration(float64(m.settings.MaxBackoff) * math.Sqrt(float64(len(members))))
		entry.allow(state{slot: m.failed(s.in(trace.Backoff).slot, step.Outcome == trace.Errored, limit)})
	}
	for _, p := range members {
		m.seat(p, entry)
	}
	m.resettle(step.Group, true)
}
