package model

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// popper is the state of the one goroutine that pops.
type popper uint8

const (
	idle popper = iota
	// prompt is a pop that found a pod ready, and so must take the best one.
	prompt
	// waiting is a pop that overlaps other steps. It takes whichever pod is
	// ready first, and may or may not see the step that readied it.
	waiting
)

// Version identifies one version of a pod: Generation counts the adds and updates of that Name.
type Version struct {
	Name       string
	Generation int64
}

// PopFault is a way in which the result of a pop can be wrong.
type PopFault uint8

// The faults of a pop.
const (
	NotPoppable PopFault = iota
	OutOfTurn
	StaleVersion
	WrongMembers
)

// Objection says why the model cannot accept the result of a pop.
type Objection struct {
	Fault     PopFault
	Want, Got string
}

func (m *Model) canPop(step trace.Step) bool {
	full := m.traits.InFlightLimit > 0 && len(m.attempts) >= m.traits.InFlightLimit
	if m.popper != idle || full || m.groups.open != "" {
		return false
	}
	return step.Wait && !m.cluster.lagging || m.Poppable()
}

func (m *Model) startPop(step trace.Step) {
	if m.popper = prompt; step.Concurrent || !m.Poppable() {
		m.reach(condition.PopBlocked)
		m.popper = waiting
	}
}

// Poppable reports whether a pop must return a pod now.
func (m *Model) Poppable() bool {
	return slices.ContainsFunc(m.pods, func(p *pod) bool {
		return p.states.every(func(s state) bool { return m.mustPop(p, s) })
	})
}

// mayPop and mustPop differ on a pod that backs off from an error, and that a gate has held since.
func (m *Model) mayPop(p *pod, s state) bool {
	early := m.popFromBackoff && p.group == "" && s.rejectors != 0
	return s.place == trace.Active || s.place == trace.Backoff && early
}

func (m *Model) mustPop(p *pod, s state) bool {
	return m.mayPop(p, s) && (s.place == trace.Active || s.errors == 0)
}

// ahead reports whether p in state s must be popped before q in state r.
func (m *Model) ahead(p *pod, s state, q *pod, r state) bool {
	if !m.mustPop(p, s) {
		return false
	}
	order := cmp.Compare(s.place, r.place) // Active comes before backoff.
	if order == 0 && s.place == trace.Backoff {
		order = cmp.Compare(s.due/time.Second, r.due/time.Second)
	}
	return cmp.Or(order, m.traits.compare(m.rank(p, s), m.rank(q, r))) < 0
}

func (m *Model) rank(p *pod, s state) Rank {
	if p.group != "" {
		return Rank{Name: p.group, Priority: m.groups.priority[p.group], Created: p.created, Stamp: s.stamp}
	}
	return Rank{Name: p.name, Priority: p.priority, Created: p.created, Stamp: s.stamp}
}

// rival returns a pod that must be popped before p in state s, or nil.
func (m *Model) rival(p *pod, s state) *pod {
	for _, q := range m.pods {
		together := q == p || q.group != "" && q.group == p.group
		if !together && q.states.every(func(r state) bool { return m.ahead(q, r, p, s) }) {
			return q
		}
	}
	return nil
}

// inTurn reports whether p could be the best pod to pop.
func (m *Model) inTurn(p *pod) bool {
	return p.states.some(func(s state) bool { return m.mayPop(p, s) && m.rival(p, s) == nil })
}

// first returns a pod that could be the best one to pop, or nil.
func (m *Model) first() *pod {
	if i := slices.IndexFunc(m.pods, m.inTurn); i >= 0 {
		return m.pods[i]
	}
	return nil
}

// Popped ends the running pop with the pods that it returned: one, a group's
// members, or none if the queue does not block. It objects if no conforming
// queue could have returned them.
func (m *Model) Popped(versions []Version) *Objection {
	if len(versions) == 0 {
		m.popper = idle
		return nil
	}
	pods := make([]*pod, len(versions))
	for i, v := range versions {
		p := m.byName[v.Name]
		switch {
		case p == nil || !p.states.some(func(s state) bool { return m.mayPop(p, s) }):
			return &Objection{NotPoppable, m.wantedPop(), fmt.Sprintf("%s, which is %s", v.Name, m.Pod(v.Name).Places)}
		case v.Generation != p.generation:
			return &Objection{StaleVersion, fmt.Sprintf("version %d of %s", p.generation, p.name), fmt.Sprintf("version %d", v.Generation)}
		}
		pods[i] = p
	}
	if objection := m.checkMembers(pods); objection != nil {
		return objection
	}
	if m.popper == prompt && !m.inTurn(pods[0]) {
		return &Objection{OutOfTurn, m.wantedPop(), pods[0].name}
	}
	m.take(pods)
	return nil
}

func (m *Model) wantedPop() string {
	if p := m.first(); p != nil {
		return p.name
	}
	return "no pod"
}

// take opens an attempt for each pod.
func (m *Model) take(pods []*pod) {
	m.reachPop(pods)
	if pods[0].group != "" {
		m.openGroup(pods[0])
	}
	for _, p := range pods {
		m.attempts = append(m.attempts, attempt{name: p.name, uid: p.uid})
		m.change(p, func(s state, next *states) {
			next.allow(state{slot: s.in(trace.InFlight).slot, news: news{unsure: m.popper == waiting}})
		})
	}
	m.popper = idle
}

func (m *Model) reachPop(pods []*pod) {
	p := pods[0]
	if m.popper == waiting {
		m.reach(condition.PopWoken)
	}
	if p.place() == trace.Backoff {
		m.reach(condition.PoppedEarly)
	}
	if p.generation > p.uid {
		m.reach(condition.PoppedUpdated)
	}
	if slices.ContainsFunc(m.pods, func(q *pod) bool { return m.mustPop(q, q.states[0]) && !slices.Contains(pods, q) }) {
		m.reach(condition.PoppedAmongOthers)
	}
}
