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

// mustPop reports whether a pop must take p in state s if it finds no better pod.
// A pop need not take a group from backoff, or a pod that is backing off after an error.
func (m *Model) mustPop(p *pod, s state) bool {
	return m.mayPop(p, s) && (s.place == trace.Active || s.errors == 0)
}

// mayPop reports whether a pop may take p in state s. Unlike mustPop, it allows a pod that is backing off after an error if a gate
// has refused it since, because kube-scheduler recognizes an error by the pod having no rejecting plugins.
func (m *Model) mayPop(p *pod, s state) bool {
	early := m.popFromBackoff && p.group == "" && s.rejectors != 0
	return s.place == trace.Active || s.place == trace.Backoff && early
}

// ahead reports whether p in state s must be popped before q in state r. The caller has checked that q may be popped.
func (m *Model) ahead(p *pod, s state, q *pod, r state) bool {
	switch {
	case !m.mustPop(p, s):
		return false
	case s.place != r.place:
		return s.place == trace.Active
	case s.place == trace.Backoff && s.backoffEnd/time.Second != r.backoffEnd/time.Second:
		return s.backoffEnd < r.backoffEnd
	default:
		return m.traits.compare(m.rank(p, s), m.rank(q, r)) < 0
	}
}

func (m *Model) rank(p *pod, s state) Rank {
	if p.group != "" {
		return Rank{Name: p.root.name, Priority: m.groups.forest[p.root].Priority, Created: p.created, Stamp: s.timestamp}
	}
	return Rank{Name: p.name, Priority: p.priority, Created: p.created, Stamp: s.timestamp}
}

// together reports whether one pop takes both pods.
func together(p, q *pod) bool { return p == q || p.rooted() && p.root == q.root }

// beats reports whether rival, in all of its possible states, must be popped before p in state s.
func (m *Model) beats(rival, p *pod, s state) bool {
	return !together(p, rival) && rival.states.every(func(r state) bool { return m.ahead(rival, r, p, s) })
}

// inTurn reports whether p may be popped before all of the rivals.
func (m *Model) inTurn(p *pod, rivals []*pod) bool {
	return p.states.some(func(s state) bool {
		return m.mayPop(p, s) && !slices.ContainsFunc(rivals, func(rival *pod) bool { return m.beats(rival, p, s) })
	})
}

// first returns the oldest pod that a pop may take now, or nil.
func (m *Model) first() *pod {
	// For speed, first find a strong candidate in one pass. Only the pods that it does not beat are compared with every pod.
	var candidate []*pod
	for i, p := range m.pods {
		poppable := p.states.every(func(s state) bool { return m.mustPop(p, s) })
		if poppable && (candidate == nil || m.beats(p, candidate[0], candidate[0].states[0])) {
			candidate = m.pods[i : i+1]
		}
	}
	for _, p := range m.pods {
		if m.inTurn(p, candidate) && m.inTurn(p, m.pods) {
			return p
		}
	}
	return nil
}

// betterOnSameTick returns a pod that a waiting pop should have got instead of p, or nil.
// The flush that moves p out of backoff must also move every other pod whose backoff has ended.
func (m *Model) betterOnSameTick(p *pod) *pod {
	heldBack := func(s state) bool { return m.backedOff(s) && !m.mayPop(p, s) }
	parked := func(s state) bool { return s.place.Parked() }
	if m.popper != waiting || m.now == m.lastStep || !p.states.some(heldBack) || p.states.some(parked) {
		return nil
	}
	for _, other := range m.pods {
		released := *other
		released.states = slices.DeleteFunc(slices.Clone(other.states), func(s state) bool { return m.backedOff(s) && s.backoffEnd < m.now })
		if !together(p, other) && !m.inTurn(p, []*pod{&released}) {
			return other
		}
	}
	return nil
}
