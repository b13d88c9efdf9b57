package ledger

import (
	"slices"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Applies reports whether a caller could take the step now. Every pop does,
// and may wait, since only the queue knows whether it has a pod ready.
func (l *Ledger) Applies(step trace.Step) bool {
	if l.closed {
		return false
	}
	switch p := l.find(step.Pod); step.Op {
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
		return !l.popping && (l.inFlightLimit == 0 || len(l.attempts) < l.inFlightLimit)
	case trace.Fail, trace.Done:
		return l.oldestAttempt(step.Pod) >= 0
	case trace.Event, trace.Advance, trace.Close, trace.Expect, trace.Do:
		return true
	default:
		return false // The others need a capability that is not profile.PolicyFree.
	}
}

// Apply takes a step, if it applies.
func (l *Ledger) Apply(step trace.Step) {
	if !l.Applies(step) {
		return
	}
	switch step.Op {
	case trace.Advance, trace.Expect:
		return
	case trace.Pop:
		l.popping, l.unserved = true, min(l.unserved, l.now)
		return
	case trace.Add, trace.Update:
		l.write(step)
	case trace.Delete, trace.Withdraw:
		l.remove(l.enter(step.Pod), step.Op == trace.Withdraw)
	case trace.Gate, trace.Ungate:
		p := l.enter(step.Pod)
		p.gates.OverQuota = step.Op == trace.Gate
		p.meetGates()
	case trace.Fail, trace.Done:
		l.endAttempt(step)
	case trace.Activate:
		l.enter(step.Pod).entries++
	case trace.Event, trace.Do:
		l.tellOfAll()
	case trace.Close:
		l.closed = true
	}
	l.stir()
}

// Play takes a step and its time. It pops nothing, since the ledger knows no order.
func (l *Ledger) Play(step trace.Step) {
	l.Apply(step)
	l.Advance(step.Duration + model.Tick)
}

func (l *Ledger) write(step trace.Step) {
	p := l.enter(step.Pod)
	p.generation++
	p.entries++
	if !p.exists || step.SetsPriority {
		p.priorities = append(slices.Clip(p.priorities), step.Priority)
	}
	if !p.exists {
		// A queue with no delete may leave the key where the last pod of this name was parked.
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
	p.meetGates()
}

func (p *pod) meetGates() {
	if closed := p.gates.Closed(); closed != 0 {
		p.demanded, p.rejectors = false, p.rejectors|closed
	}
}

func (l *Ledger) remove(p *pod, stays bool) {
	if p.live() {
		p.left = l.now
	}
	if !l.strict {
		// A controller enqueues the key of a deleted object too.
		l.stale += p.entries + 1
	}
	p.exists, p.withdrawn, p.entries = stays, true, 0
}

func (l *Ledger) endAttempt(step trace.Step) {
	i, p := l.oldestAttempt(step.Pod), l.enter(step.Pod)
	current := p.exists && l.attempts[i].uid == p.uid
	l.attempts = slices.Delete(l.attempts, i, i+1)
	switch {
	case !current:
	case step.Op == trace.Done:
		l.remove(p, false)
	case p.live():
		p.demanded, p.rejectors = false, p.rejectors|step.Plugins
		p.entries++
	}
}

// tellOfAll follows a step on which a caller may hand in every pod again.
func (l *Ledger) tellOfAll() {
	for i := range l.pods {
		if p := &l.pods[i]; p.live() {
			p.entries++
		}
	}
}
