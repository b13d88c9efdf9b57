package keys

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// call is the part of a step that reaches the queue, as opposed to the cache.
type call struct {
	op  trace.Op
	key *key
	// others are the further keys of an activate step.
	others []string
	// rejected says that a failure is a rejection, not an error. deletes says that the pod is deleted after its attempt ends.
	rejected, deletes bool
	concurrent        bool
}

// write applies a step to the cache, which always comes first. It returns the call that remains to be made on the queue.
func (m *Model) write(step *trace.Step) call {
	c := call{op: step.Op, key: m.find(step.Pod), others: step.Others, rejected: step.Plugins != 0, concurrent: step.Concurrent}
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
		if !c.key.holdsPopped() && !m.traits.FailsDeleted {
			c.op = trace.Done // A deleted pod is not requeued.
		}
	case trace.Done:
		if c.key.holdsPopped() {
			c.key.pod.exists, c.deletes = false, true
		}
	}
	return c
}

// holdsPopped reports whether the pod that was popped for this key is still in the cache.
func (k *key) holdsPopped() bool { return k.pod.exists && k.pod.serial == k.popped }

// tell applies a call to the queue, as a controller's event handlers and workers do.
func (m *Model) tell(c call) {
	switch c.op {
	case trace.Add, trace.Update:
		m.add(c.key, c.op)
	case trace.Activate:
		m.activate(c.key)
		for _, name := range c.others {
			m.activate(m.find(name))
		}
	case trace.Event:
		for _, k := range m.keys {
			if k.pod.exists {
				m.add(k, c.op)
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
	m.add(k, trace.Delete)
}

func (m *Model) activate(k *key) {
	if !m.ActivateBacksOff {
		m.add(k, trace.Activate)
		return
	}
	k.states.change(func(s state) state {
		if s.failures = m.counted(s.failures); m.backoff(s.failures) == 0 {
			return m.added(k, s, trace.Activate)
		}
		if s = m.reprioritized(s, m.priorityOnAdd(k, s, trace.Activate)); !s.ready && !s.waits() {
			s.since = span{m.now, m.now}
		}
		return m.backingOff(s)
	})
	m.nextTimer = m.now
}

// add makes a key ready, with the priority of its pod.
func (m *Model) add(k *key, by trace.Op) {
	if m.CountsAttempts {
		// A queue may ignore an add of a key that is active or in flight, so the failure count may or may not be reset.
		k.states.mayChange(state.withoutFailures)
	}
	k.states.change(func(s state) state {
		if m.CountsAttempts && !s.ready && !k.inFlight {
			s = s.withoutFailures()
		}
		return m.added(k, s, by)
	})
}

func (m *Model) added(k *key, s state, by trace.Op) state {
	turn := span{m.now, m.now}
	if m.WokenKeepsTurn && s.waits() {
		turn.from = s.since.from
	}
	s = m.reprioritized(s, m.priorityOnAdd(k, s, by)).madeReady(turn)
	if s.timer == trace.Unschedulable || !m.TimerSurvivesAdd {
		return s.withoutTimer()
	}
	return s
}

// fail ends an attempt with a failure, and parks the key or backs it off.
func (m *Model) fail(k *key, rejected bool) {
	k.states.change(func(s state) state {
		s.priority, s.failures = m.priorityOnFail(s), m.counted(s.failures)
		switch {
		case s.ready:
		case s.waits() && m.ActivateBacksOff:
			s.since.until = m.now // The key may keep the turn of an activation during its attempt.
		default:
			s.since = span{m.now, m.now}
		}
		if (rejected || m.traits.ErrorsPark) && m.Parks {
			return m.parked(s)
		}
		return m.backingOff(s)
	})
	m.nextTimer = m.now
	m.endAttempt(k)
}

// parked starts the timeout of a rejected key, unless the key was added again during its attempt.
func (m *Model) parked(s state) state {
	if !m.CountsAttempts {
		s = s.withoutFailures()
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

// backingOff starts the backoff of a failed key, unless an add during the attempt makes the key skip backoff.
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

// succeed ends an attempt with success, which normally resets the key's failure count.
func (m *Model) succeed(k *key) {
	k.states.change(func(s state) state {
		if !m.CountsAttempts || !s.ready {
			return s.withoutFailures()
		}
		// The queue may have ignored the add that came during the attempt. Then this attempt counts towards the backoff too.
		s.failures = m.counted(s.failures)
		return s
	})
	k.states.mayChange(state.withoutFailures)
	m.endAttempt(k)
}

// endAttempt ends an attempt. A key that was added in flight becomes active, with any timestamp between that add and now.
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
