package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Poppable reports whether a pop must return a pod now.
func (m *Model) Poppable() bool {
	return slices.ContainsFunc(m.pods, func(p *pod) bool {
		return p.states.every(func(s state) bool { return m.mustPop(p, s) })
	})
}

// mustPop reports whether a pop is required to take p, if it finds no better
// pod. It takes no group from backoff, and no pod that backs off from an error.
func (m *Model) mustPop(p *pod, s state) bool {
	return m.mayPop(p, s) && (s.place == trace.Active || s.errors == 0)
}

// mayPop also tolerates a pod that backs off from an error, if a gate has
// refused it since: kube-scheduler knows an error by its having no rejectors.
func (m *Model) mayPop(p *pod, s state) bool {
	early := m.popFromBackoff && p.group == "" && s.rejectors != 0
	return s.place == trace.Active || s.place == trace.Backoff && early
}

// ahead reports whether p in state s must be popped before q in state r, which may be popped.
func (m *Model) ahead(p *pod, s state, q *pod, r state) bool {
	switch {
	case !m.mustPop(p, s):
		return false
	case s.place != r.place:
		return s.place == trace.Active
	case s.place == trace.Backoff && s.due/time.Second != r.due/time.Second:
		return s.due < r.due
	default:
		return m.traits.compare(m.rank(p, s), m.rank(q, r)) < 0
	}
}

func (m *Model) rank(p *pod, s state) Rank {
	if p.group != "" {
		return Rank{Name: p.root.name, Priority: m.groups.forest[p.root].Priority, Created: p.created, Stamp: s.stamp}
	}
	return Rank{Name: p.name, Priority: p.priority, Created: p.created, Stamp: s.stamp}
}

// together reports whether one pop takes both pods.
func together(p, q *pod) bool { return p == q || p.rooted() && p.root == q.root }

// beats reports whether a rival, whatever its state, must be popped before p in state s.
func (m *Model) beats(rival, p *pod, s state) bool {
	return !together(p, rival) && rival.states.every(func(r state) bool { return m.ahead(rival, r, p, s) })
}

// inTurn reports whether p could be popped before all of some rivals.
func (m *Model) inTurn(p *pod, rivals []*pod) bool {
	return p.states.some(func(s state) bool {
		return m.mayPop(p, s) && !slices.ContainsFunc(rivals, func(rival *pod) bool { return m.beats(rival, p, s) })
	})
}

// first returns the oldest pod that could be the best one to pop, or nil.
func (m *Model) first() *pod {
	// One pass finds a favourite that beats most pods, so that few are compared with all.
	var favourite []*pod
	for i, p := range m.pods {
		poppable := p.states.every(func(s state) bool { return m.mustPop(p, s) })
		if poppable && (favourite == nil || m.beats(p, favourite[0], favourite[0].states[0])) {
			favourite = m.pods[i : i+1]
		}
	}
	for _, p := range m.pods {
		if m.inTurn(p, favourite) && m.inTurn(p, m.pods) {
			return p
		}
	}
	return nil
}

// betterOnSameTick returns a pod that a waiting pop should have got instead of p, or nil.
// A timer that lets one pod out of backoff lets out every pod whose backoff has ended.
func (m *Model) betterOnSameTick(p *pod) *pod {
	heldBack := func(s state) bool { return m.backedOff(s) && !m.mayPop(p, s) }
	parked := func(s state) bool { return s.place.Parked() }
	if m.popper != waiting || m.now == m.lastStep || !p.states.some(heldBack) || p.states.some(parked) {
		return nil
	}
	for _, other := range m.pods {
		released := *other
		released.states = slices.DeleteFunc(slices.Clone(other.states), func(s state) bool { return m.backedOff(s) && s.due < m.now })
		if !together(p, other) && !m.inTurn(p, []*pod{&released}) {
			return other
		}
	}
	return nil
}
