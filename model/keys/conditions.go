package keys

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// This file detects the conditions that a report's coverage counts, from the model before each step.
// Nothing here affects a verdict.

// Count adds to counts the conditions that have arisen since the last call.
func (m *Model) Count(counts *contract.ConditionCounts) {
	for c := range m.reached.All() {
		counts[c]++
	}
	m.reached = contract.ConditionSet{}
}

func (m *Model) recordIf(c contract.Condition, arose bool) {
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
		m.recordIf(contract.UpdatedInFlight, k.mayBe(trace.InFlight))
		m.recordIf(contract.UpdateWoke, k.mayBe(trace.Unschedulable))
	case trace.Activate:
		m.recordIf(contract.ActivatedInFlight, k.mayBe(trace.InFlight))
		m.recordIf(contract.ActivatedParked, k.mayBe(trace.Unschedulable))
		m.recordIf(contract.ActivatedBackoff, k.mayBe(trace.Backoff))
	case trace.Event:
		m.recordIf(contract.EventWoke, slices.ContainsFunc(m.keys, func(k *key) bool { return k.mayBe(trace.Unschedulable) }))
	case trace.Pop:
		m.recordIf(contract.PopBlocked, !m.Poppable())
	case trace.Fail, trace.Done:
		m.recordIf(contract.EndedAfterDelete, !k.holdsPopped())
		if step.Op == trace.Fail && k.holdsPopped() {
			m.watchFailure(k.states[0], step.Plugins != 0)
		}
	}
}

func (m *Model) watchFailure(s state, rejected bool) {
	parks := rejected && m.Parks
	backsOff, delay := !parks && !s.ready, m.backoff(s.failures+1)
	m.recordIf(contract.Erred, !rejected)
	m.recordIf(contract.WokenInFlight, s.ready)
	m.recordIf(contract.ParkedByFailure, parks && !s.ready)
	m.recordIf(contract.BackoffDoubled, backsOff && delay > m.settings.InitialBackoff)
	m.recordIf(contract.BackoffCapped, backsOff && delay > 0 && delay == m.settings.MaxBackoff)
}

func (m *Model) watchTime(d time.Duration) {
	for _, k := range m.keys {
		s := k.states[0]
		held, passed := m.now+d < s.due, m.now+d >= m.latest(s)
		m.recordIf(contract.BackoffHeld, s.timer == trace.Backoff && held)
		m.recordIf(contract.BackoffEnded, s.timer == trace.Backoff && passed)
		m.recordIf(contract.TimeoutHeld, s.timer == trace.Unschedulable && held)
		m.recordIf(contract.TimeoutPassed, s.timer == trace.Unschedulable && passed)
	}
}

func (m *Model) watchPop(popped *key) {
	m.recordIf(contract.PopWoken, m.now > m.lastPop)
	m.recordIf(contract.PoppedAmongOthers, slices.ContainsFunc(m.keys, func(k *key) bool { return k != popped && k.poppable() }))
}
