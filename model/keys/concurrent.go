package keys

import (
	"slices"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Explain tries each order of the steps in h on a copy of m, as [model.Model.Explain] does.
//
// The cache has all the changes of a batch before the queue is told of any, so only the calls to the queue are reordered.
func (m *Model) Explain(h model.History, agrees func(model.Reference) bool) (model.Reference, bool) {
	explained, exhaustive := m.explain(h, agrees)
	if explained == nil {
		return nil, exhaustive
	}
	return explained, exhaustive
}

func (m *Model) explain(h model.History, agrees func(model.Reference) bool) (explained *Model, exhaustive bool) {
	start := m.clone()
	// A pop that returned no pod has already ended, but it may have discarded stale keys during the batch.
	popping := m.popper != idle || m.lastPop == m.now
	start.tolerateTimers(h.Delay)
	start.lastStep = start.now
	var calls []call
	for i := range h.Steps {
		calls = append(calls, start.write(&h.Steps[i]))
	}
	if len(h.Popped) > 0 {
		calls = append(calls, call{op: trace.Pop})
	}
	tried := 0
	for order := range contract.Orders(calls) {
		if tried == contract.MaxOrders {
			return explained, false
		}
		tried++
		switch candidate := start.clone(); {
		case !candidate.follow(order, h.Popped, popping) || !agrees(candidate):
		case explained == nil:
			explained = candidate
		default:
			explained.merge(candidate)
		}
	}
	return explained, true
}

// follow makes the calls in order, and reports whether that order is possible.
// Between calls, timers may fire and a running pop may discard stale keys.
func (m *Model) follow(order []call, popped []model.Version, popping bool) bool {
	between := func() {
		if popping {
			m.mayDiscardAll()
		}
		m.tolerateTimers(0)
		if popping {
			m.mayDiscardAll()
		}
	}
	between()
	for _, c := range order {
		if c.op != trace.Pop {
			m.tell(m.own(c))
		} else if m.Popped(popped) == nil {
			popping = false
		} else {
			return false
		}
		between()
	}
	m.requireTimers()
	if m.popper != idle {
		m.discardAll(never)
	}
	return true
}

// own returns c with its key replaced by m's copy of that key, for a call that was made on another clone.
func (m *Model) own(c call) call {
	if c.key != nil {
		c.key = m.find(c.key.name)
	}
	return c
}

func (m *Model) clone() *Model {
	c := *m
	c.attempts = slices.Clone(m.attempts)
	c.keys = make([]*key, len(m.keys))
	for i, k := range m.keys {
		twin := *k
		twin.states = slices.Clone(k.states)
		c.keys[i] = &twin
	}
	return &c
}

// merge adds to m the possible states of other, which is the result of another order of the same calls. Nothing else can differ.
func (m *Model) merge(other *Model) {
	m.nextTimer = min(m.nextTimer, other.nextTimer)
	for i, k := range m.keys {
		for _, s := range other.keys[i].states {
			k.states.allow(s)
		}
	}
}
