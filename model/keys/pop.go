package keys

import (
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// popper is the state of the one goroutine that pops.
type popper uint8

const (
	idle popper = iota
	// prompt is a pop that found a pod ready, and so must take the best one.
	prompt
	// waiting is a pop that overlaps other steps, and takes whichever pod is ready first.
	waiting
)

// poppable reports whether a pop can surely take the key, and get a pod for it.
func (k *key) poppable() bool { return k.pod.exists && !k.inFlight && k.states.every(isReady) }

// Poppable reports whether a pop would surely get a pod.
func (m *Model) Poppable() bool { return slices.ContainsFunc(m.keys, (*key).poppable) }

// Popping reports whether a pop has started and not returned.
func (m *Model) Popping() bool { return m.popper != idle }

func (m *Model) canPop(wait bool) bool {
	full := m.traits.InFlightLimit > 0 && len(m.attempts) >= m.traits.InFlightLimit
	return m.popper == idle && !full && (wait || m.Poppable())
}

func (m *Model) startPop(concurrent bool) {
	m.popper, m.lastPop = waiting, m.now
	if m.Poppable() && !concurrent {
		m.popper = prompt
	}
}

// Popped ends the running pop with the pod that it returned, or with none if the
// queue does not block. It objects if no conforming queue could have returned that.
func (m *Model) Popped(versions []model.Version) *model.Mismatch {
	if len(versions) == 0 {
		m.discardAll(never)
		m.popper = idle
		return nil
	}
	name := versions[0].Name
	k := m.find(name)
	switch {
	case len(versions) > 1:
		return &model.Mismatch{Reason: model.NotPoppable, Want: m.wantedPop(), Got: "a group"}
	case !m.exists(name):
		return &model.Mismatch{Reason: model.NotPoppable, Want: m.wantedPop(), Got: name + ", which is not in the cache"}
	case k.inFlight || !k.states.some(isReady):
		return &model.Mismatch{Reason: model.NotPoppable, Want: m.wantedPop(), Got: name + ", which " + m.whereabouts(k)}
	}
	if objection := m.checkTurn(k); objection != nil {
		return objection
	}
	m.take(k)
	return nil
}

// checkTurn objects if another key should have come first.
func (m *Model) checkTurn(popped *key) (objection *model.Mismatch) {
	for _, k := range m.keys {
		switch {
		case k == popped:
		case m.sweptTogether(k, popped) && m.outranks(k, popped):
			return &model.Mismatch{Reason: model.OutOfTurn, Want: k.name + ", which the same sweep released", Got: popped.name}
		case m.popper != prompt || !k.poppable() || !m.ahead(k, popped):
		case m.outranks(k, popped) || m.traits.Compare != nil:
			return &model.Mismatch{Reason: model.OutOfTurn, Want: m.wantedPop(), Got: popped.name}
		default:
			objection = &model.Mismatch{Reason: model.WrongTie, Want: m.wantedPop(), Got: popped.name}
		}
	}
	return objection
}

// sweptTogether reports whether a sweep has just ended a pop's wait with one key, and must have released another too.
func (m *Model) sweptTogether(k, popped *key) bool {
	i := slices.IndexFunc(popped.states, state.waits)
	if !m.SweptTimers || m.now == m.lastStep || i < 0 || !k.pod.exists || k.inFlight {
		return false
	}
	due := func(s state) bool { return s.timer == popped.states[i].timer && s.due < m.now }
	return k.states.some(due) && k.states.every(func(s state) bool { return s.ready || due(s) })
}

func (m *Model) wantedPop() string {
	if k := m.first(); k != nil {
		return k.name
	}
	return "no pod"
}

// whereabouts says why a key cannot be popped.
func (m *Model) whereabouts(k *key) string {
	view := m.view(k)
	switch {
	case k.inFlight || view.Latest == 0:
		return "is " + view.Places.String()
	case view.Places.Has(trace.Backoff):
		return "backs off " + m.until(view.Earliest)
	default:
		return "is parked " + m.until(view.Earliest)
	}
}

// until leaves out the ticks of the steps, unless they make the difference.
func (m *Model) until(due time.Duration) string {
	grain := time.Millisecond
	if due.Truncate(grain) == m.now.Truncate(grain) {
		grain = 1
	}
	return fmt.Sprintf("until %s; it is now %s", due.Truncate(grain), m.now.Truncate(grain))
}

// take ends a pop, and opens an attempt. On its way the pop may have come across any stale key.
func (m *Model) take(k *key) {
	m.watchPop(k)
	k.states.keep(isReady)
	k.states.change(state.taken)
	k.inFlight, k.popped = true, k.pod.serial
	m.attempts = append(m.attempts, k.name)
	m.mayDiscardAll()
	m.popper = idle
}
