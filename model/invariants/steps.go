package invariants

import (
	"slices"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Applies reports whether a caller could take the step now.
// A pop applies even if it may have to wait, because only the queue knows whether a pod is ready.
func (m *Model) Applies(step trace.Step) bool {
	if m.closed {
		return false
	}
	switch p := m.find(step.Pod); step.Op {
	case trace.Add:
		return !p.exists
	case trace.Update:
		return !p.exists || p.live()
	case trace.Delete:
		return p.exists
	case trace.Withdraw, trace.Activate:
		return p.live()
	case trace.Nominate:
		return p.generation > 0
	case trace.Gate, trace.Ungate:
		return p.gates.OverQuota == (step.Op == trace.Ungate)
	case trace.Pop:
		return !m.popping && (m.inFlightLimit == 0 || len(m.attempts) < m.inFlightLimit)
	case trace.Fail, trace.Done:
		return m.oldestAttempt(step.Pod) >= 0
	case trace.Event, trace.Advance, trace.Close, trace.Expect, trace.Do:
		return true
	default:
		return false // The other ops need capabilities that the invariants do not cover.
	}
}

// Apply takes a step, if it applies.
func (m *Model) Apply(step trace.Step) {
	if !m.Applies(step) {
		return
	}
	switch step.Op {
	case trace.Advance, trace.Expect:
		return
	case trace.Pop:
		m.popping, m.waitingSince = true, min(m.waitingSince, m.now)
		return
	case trace.Add, trace.Update:
		m.write(step)
	case trace.Delete, trace.Withdraw:
		m.remove(m.findOrAdd(step.Pod), step.Op == trace.Withdraw)
	case trace.Gate, trace.Ungate:
		p := m.findOrAdd(step.Pod)
		p.gates.OverQuota = step.Op == trace.Gate
		p.checkGates()
	case trace.Fail, trace.Done:
		m.endAttempt(step)
	case trace.Activate:
		m.findOrAdd(step.Pod).entries++
	case trace.Event, trace.Do:
		m.mayAddAll()
	case trace.Close:
		m.closed = true
	}
	m.restartWait()
}

// Play takes a step and advances the clock. It never chooses a pod for a pop, because this model knows no order.
func (m *Model) Play(step trace.Step) {
	m.Apply(step)
	m.Advance(step.Duration + model.Tick)
}

func (m *Model) write(step trace.Step) {
	p := m.findOrAdd(step.Pod)
	p.generation++
	p.entries++
	if !p.exists || step.SetsPriority {
		p.priorities = append(slices.Clip(p.priorities), step.Priority)
	}
	if !p.exists {
		// A queue with no delete may leave the key parked from the previous pod of this name, so only the first is sure to be demanded.
		p.demanded = p.uid == 0 || p.demanded
		p.uid, p.exists, p.withdrawn, p.left = p.generation, true, false, never
		p.gates.SchedulingGates, p.gates.HoldLabel = false, false
	}
	if step.Changes.Has(trace.Gates | trace.DropGates) {
		p.gates.SchedulingGates = step.Changes.Has(trace.Gates)
	}
	if step.Changes.Has(trace.Hold | trace.Unhold) {
		p.gates.HoldLabel = step.Changes.Has(trace.Hold)
	}
	p.checkGates()
}

func (p *pod) checkGates() {
	if closed := p.gates.Closed(); closed != 0 {
		p.demanded, p.rejectors = false, p.rejectors|closed
	}
}

func (m *Model) remove(p *pod, stays bool) {
	if p.live() {
		p.left = m.now
	}
	if !m.strict {
		// Add one, because a controller also enqueues the key when its object is deleted.
		m.stale += p.entries + 1
	}
	p.exists, p.withdrawn, p.entries = stays, true, 0
}

func (m *Model) endAttempt(step trace.Step) {
	i, p := m.oldestAttempt(step.Pod), m.findOrAdd(step.Pod)
	current := p.exists && m.attempts[i].uid == p.uid
	m.attempts = slices.Delete(m.attempts, i, i+1)
	switch {
	case !current:
	case step.Op == trace.Done:
		m.remove(p, false)
	case p.live():
		p.demanded, p.rejectors = false, p.rejectors|step.Plugins
		p.entries++
	}
}

// mayAddAll allows one more copy of every pod, after a step on which the adapter may enqueue all pods again.
func (m *Model) mayAddAll() {
	for i := range m.pods {
		if p := &m.pods[i]; p.live() {
			p.entries++
		}
	}
}
