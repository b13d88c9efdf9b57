package keys

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// This file serves the report of coverage. It looks at the model before the rules move it, and no rule reads what it marks.

// Count adds to counts the conditions that have arisen since the last call.
func (m *Model) Count(counts *condition.Counts) {
	for c := range m.reached.All() {
		counts[c]++
	}
	m.reached = condition.Marks{}
}

func (m *Model) mark(c condition.Condition, arose bool) {
	if arose {
		m.reached.Add(c)
	}
}

func (k *key) mayBe(place trace.Place) bool {
	return k != nil && k.states.some(func(s state) bool { return k.placeOf(s) == place })
}

func (m *Model) watch(step *trace.Step) {
	k := m.find(step.Pod)
	switch step.Op {
	case trace.Update:
		m.mark(condition.UpdatedInFlight, k.mayBe(trace.InFlight))
		m.mark(condition.UpdateWoke, k.mayBe(trace.Unschedulable))
	case trace.Activate:
		m.mark(condition.ActivatedInFlight, k.mayBe(trace.InFlight))
		m.mark(condition.ActivatedParked, k.mayBe(trace.Unschedulable))
		m.mark(condition.ActivatedBackoff, k.mayBe(trace.Backoff))
	case trace.Event:
		m.mark(condition.EventWoke, slices.ContainsFunc(m.keys, func(k *key) bool { return k.mayBe(trace.Unschedulable) }))
	case trace.Pop:
		m.mark(condition.PopBlocked, !m.Poppable())
	case trace.Fail, trace.Done:
		m.mark(condition.EndedAfterDelete, !k.holdsPopped())
		if step.Op == trace.Fail && k.holdsPopped() {
			m.watchFailure(k.states[0], step.Plugins != 0)
		}
	}
}

func (m *Model) watchFailure(s state, rejected bool) {
	parks := rejected && m.Parks
	backsOff, delay := !parks && !s.ready, m.backoff(s.failures+1)
	m.mark(condition.Erred, !rejected)
	m.mark(condition.WokenInFlight, s.ready)
	m.mark(condition.ParkedByFailure, parks && !s.ready)
	m.mark(condition.BackoffDoubled, backsOff && delay > m.settings.InitialBackoff)
	m.mark(condition.BackoffCapped, backsOff && delay > 0 && delay == m.settings.MaxBackoff)
}

func (m *Model) watchTime(d time.Duration) {
	for _, k := range m.keys {
		s := k.states[0]
		held, passed := m.now+d < s.due, m.now+d >= m.latest(s)
		m.mark(condition.BackoffHeld, s.timer == trace.Backoff && held)
		m.mark(condition.BackoffEnded, s.timer == trace.Backoff && passed)
		m.mark(condition.TimeoutHeld, s.timer == trace.Unschedulable && held)
		m.mark(condition.TimeoutPassed, s.timer == trace.Unschedulable && passed)
	}
}

func (m *Model) watchPop(popped *key) {
	m.mark(condition.PopWoken, m.now > m.lastPop)
	m.mark(condition.PoppedAmongOthers, slices.ContainsFunc(m.keys, func(k *key) bool { return k != popped && k.poppable() }))
}
