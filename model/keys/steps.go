package keys

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// call is the queue's part of a step.
type call struct {
	op  trace.Op
	key *key
	// rejected says that a failure is no error, and deletes that an attempt's end is followed by its pod's deletion.
	rejected, deletes bool
	concurrent        bool
}

// write does the cache's part of a step, which comes first, and returns the rest.
func (m *Model) write(step *trace.Step) call {
	c := call{op: step.Op, key: m.find(step.Pod), rejected: step.Plugins != 0, concurrent: step.Concurrent}
	switch step.Op {
	case trace.Add, trace.Update:
		if c.key == nil {
			c.key = &key{name: step.Pod, states: make(states, 1, 2)}
			m.keys = append(m.keys, c.key)
		}
		if p := &c.key.pod; !p.exists {
			*p = pod{exists: true, serial: p.serial + 1, priority: step.Priority, created: m.now}
		} else if step.SetsPriority {
			p.priority = step.Priority
		}
	case trace.Delete:
		c.key.pod.exists = false
	case trace.Fail:
		if !c.key.holdsPopped() {
			c.op = trace.Done // The attempt of a deleted pod only ends.
		}
	case trace.Done:
		if c.key.holdsPopped() {
			c.key.pod.exists, c.deletes = false, true
		}
	}
	return c
}

// holdsPopped reports whether the pod of the key's attempt is still in the cache.
func (k *key) holdsPopped() bool { return k.pod.exists && k.pod.serial == k.popped }

// tell does to the queue what a controller's handlers and workers do.
func (m *Model) tell(c call) {
	switch c.op {
	case trace.Add, trace.Update, trace.Activate:
		m.add(c.key)
	case trace.Event:
		for _, k := range m.keys {
			if k.pod.exists {
				m.add(k)
			}
		}
	case trace.Delete:
		m.deleted(c.key)
	case trace.Pop:
		m.startPop(c.concurrent)
	case trace.Fail:
		m.fail(c.key, c.rejected)
	case trace.Done:
		m.succeed(c.key)
		if c.deletes {
			m.deleted(c.key)
		}
	case trace.Close:
		m.closed = true
	}
}

func (m *Model) deleted(k *key) {
	if !m.DeleteAdds {
		return
	}
	if m.popper != idle {
		k.mayDiscard()
	}
	m.add(k)
}

// add makes a key ready, with the priority of its pod.
func (m *Model) add(k *key) {
	if m.CountsAttempts {
		// A queue may ignore the add of a key that is active or in flight, and so keep its count.
		k.states.mayChange(state.forgiven)
	}
	k.states.change(func(s state) state {
		if m.CountsAttempts && !s.ready && !k.inFlight {
			s = s.forgiven()
		}
		turn := span{m.now, m.now}
		if m.WokenKeepsTurn && s.waits() {
			turn.from = s.since.from
		}
		s = m.reprioritized(s, m.priorityOnAdd(k, s)).madeReady(turn)
		if s.timer == trace.Unschedulable || !m.TimerSurvivesAdd {
			return s.withoutTimer()
		}
		return s
	})
}

// fail ends an attempt, and hands its key back to wait.
func (m *Model) fail(k *key, rejected bool) {
	k.states.change(func(s state) state {
		s.priority, s.failures = m.priorityOnFail(s), m.counted(s.failures)
		if !s.ready {
			s.since = span{m.now, m.now}
		}
		if rejected && m.Parks {
			return m.parked(s)
		}
		return m.backingOff(s)
	})
	m.alarm = m.now
	m.endAttempt(k)
}

// parked starts the timeout, unless the key has been added during its attempt.
func (m *Model) parked(s state) state {
	if !m.CountsAttempts {
		s = s.forgiven()
	}
	switch {
	case s.ready:
		return s
	case m.traits.NoTimeout:
		return s.withTimer(trace.Unschedulable, never)
	default:
		return s.withTimer(trace.Unschedulable, m.now+m.settings.MaxUnschedulable)
	}
}

// backingOff starts the backoff, unless an add during the attempt has cancelled it beforehand.
func (m *Model) backingOff(s state) state {
	switch {
	case m.traits.NoBackoff:
		return s.madeReady(span{m.now, m.now})
	case s.ready && !m.TimerSurvivesAdd:
		return s
	default:
		return s.withTimer(trace.Backoff, m.now+m.backoff(s.failures))
	}
}

// succeed ends an attempt, and the queue forgets the key's failures.
func (m *Model) succeed(k *key) {
	k.states.change(func(s state) state {
		if !m.CountsAttempts || !s.ready {
			return s.forgiven()
		}
		// The add during the attempt may have been ignored, and then this one counts too.
		s.failures = m.counted(s.failures)
		return s
	})
	k.states.mayChange(state.forgiven)
	m.endAttempt(k)
}

// endAttempt lets a key that was added in flight become active. It may count as such from that add, or from now.
func (m *Model) endAttempt(k *key) {
	k.inFlight = false
	m.attempts = slices.DeleteFunc(m.attempts, func(name string) bool { return name == k.name })
	k.states.change(func(s state) state {
		s.popped = 0
		if s.ready {
			s.since.until = m.now
		}
		return s
	})
}
