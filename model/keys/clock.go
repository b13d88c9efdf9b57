package keys

import (
	"math"
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// How late a periodic sweep may release a key from backoff, and from unschedulable.
const (
	backoffSweep = time.Second
	timeoutSweep = 30 * time.Second
)

// never is a time that no trace reaches. Adding timeoutSweep to it does not overflow.
const never = time.Duration(math.MaxInt64) - timeoutSweep

// Now returns the model's time.
func (m *Model) Now() time.Duration { return m.now }

// Advance moves the clock and fires timers. A pop that waits meanwhile discards the stale keys.
func (m *Model) Advance(d time.Duration) {
	if d > model.Tick {
		m.watchTime(d)
	}
	outlasts := d > 0 && m.popper != idle
	if outlasts {
		m.discardAll(never)
	}
	m.tolerateTimers(d)
	m.requireTimers()
	if outlasts {
		m.discardAll(m.now)
	}
}

// latest returns the time by which a key's timer must have fired.
func (m *Model) latest(s state) time.Duration {
	switch {
	case !m.SweptTimers:
		return s.due
	case s.timer == trace.Backoff:
		return s.due + backoffSweep
	default:
		return s.due + timeoutSweep
	}
}

// tolerateTimers advances the clock, and adds the states that keys are in if their timers fired meanwhile.
func (m *Model) tolerateTimers(d time.Duration) {
	from := m.now
	m.now += d
	if m.now < m.nextTimer {
		return
	}
	for _, k := range m.keys {
		for _, s := range k.states {
			if s.waits() && s.due <= m.now {
				k.states.allow(s.madeReady(span{max(s.due, from), min(m.latest(s), m.now)}).withoutTimer())
			}
		}
	}
}

// requireTimers removes the states that are impossible because a timer must have fired by now.
func (m *Model) requireTimers() {
	if m.now < m.nextTimer {
		return
	}
	m.nextTimer = never
	for _, k := range m.keys {
		k.states.keep(func(s state) bool { return !s.waits() || m.now < m.latest(s) })
		for _, s := range k.states {
			if s.waits() {
				m.nextTimer = min(m.nextTimer, s.due)
			}
		}
	}
}

// backoff returns the length of the backoff after the given number of failures.
func (m *Model) backoff(failures int32) time.Duration {
	switch n := int(failures); {
	case m.traits.Backoff != nil:
		return m.traits.Backoff(model.Failures{Counted: n, Attempts: n}, m.settings)
	case n == 1 && m.UncappedFirstBackoff:
		return m.settings.InitialBackoff
	default:
		return model.Doubled(m.settings.InitialBackoff, n, m.settings.MaxBackoff)
	}
}

// counted returns failures + 1, unless the backoff has stopped growing. The cap keeps the number of possible states small.
func (m *Model) counted(failures int32) int32 {
	if failures > 1 && m.traits.Backoff == nil && m.backoff(failures) == m.backoff(failures+1) {
		return failures
	}
	return failures + 1
}
