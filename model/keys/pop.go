package keys

import (
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// popper is the state of the goroutine that calls Pop. There is only one such goroutine.
type popper uint8

const (
	idle popper = iota
	// immediate is a pop that found a poppable key when it started, so it must take the best one.
	immediate
	// waiting is a pop that is still running during other steps. It may take whichever key becomes active first.
	waiting
)

// poppable reports whether the key is active in all its possible states, and its pod exists.
func (k *key) poppable() bool { return k.pod.exists && !k.inFlight && k.states.every(isReady) }

// Poppable reports whether a pop must return a pod now.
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
		m.popper = immediate
	}
}

// Popped ends the running pop with the pod that it returned, or with none if the queue does not block.
// It returns a mismatch if no conforming queue could have returned that pod.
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
		return &model.Mismatch{Reason: model.NotPoppable, Want: m.wantedPop(), Got: name + ", which " + m.describePlace(k)}
	}
	if mismatch := m.checkOrder(k); mismatch != nil {
		return mismatch
	}
	m.take(k)
	return nil
}

// checkOrder returns a mismatch if another key should have been popped first.
func (m *Model) checkOrder(popped *key) (mismatch *model.Mismatch) {
	for _, k := range m.keys {
		switch {
		case k == popped:
		case m.sweptTogether(k, popped) && m.outranks(k, popped):
			return &model.Mismatch{Reason: model.OutOfTurn, Want: k.name + ", which the same sweep released", Got: popped.name}
		case m.popper != immediate || !k.poppable() || !m.ahead(k, popped):
		case m.outranks(k, popped) || m.traits.Compare != nil:
			return &model.Mismatch{Reason: model.OutOfTurn, Want: m.wantedPop(), Got: popped.name}
		default:
			mismatch = &model.Mismatch{Reason: model.WrongTie, Want: m.wantedPop(), Got: popped.name}
		}
	}
	return mismatch
}

// sweptTogether reports whether a sweep has just released popped to a waiting pop, and must have released k as well.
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

// describePlace says why a key cannot be popped, for a mismatch.
func (m *Model) describePlace(k *key) string {
	view := m.Pod(k.name)
	switch {
	case k.inFlight || view.Latest == 0:
		return "is " + view.Places.String()
	case view.Places.Has(trace.Backoff):
		return "is in backoff " + m.until(view.Earliest)
	default:
		return "is parked " + m.until(view.Earliest)
	}
}

// until formats the end of a wait and the current time. It truncates both to milliseconds, unless they would then look equal.
func (m *Model) until(due time.Duration) string {
	grain := time.Millisecond
	if due.Truncate(grain) == m.now.Truncate(grain) {
		grain = 1
	}
	return fmt.Sprintf("until %s; it is now %s", due.Truncate(grain), m.now.Truncate(grain))
}

// take ends a pop and opens an attempt for k. The pop may have discarded any stale keys before it reached k.
func (m *Model) take(k *key) {
	m.watchPop(k)
	k.states.keep(isReady)
	k.states.change(state.taken)
	k.inFlight, k.popped = true, k.pod.serial
	m.attempts = append(m.attempts, k.name)
	m.mayDiscardAll()
	m.popper = idle
}
