package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// How late a queue's timers may be.
const (
	backoffSlack = time.Second
	timeoutSlack = 30 * time.Second
)

// Now returns the model's time.
func (m *Model) Now() time.Duration { return m.now }

// Advance moves the clock. Timers that may have fired add possible states, and
// those that must have fired take states away.
func (m *Model) Advance(d time.Duration) {
	m.drift(d)
	for _, p := range m.pods {
		p.overdue = false
		if !p.states.some(m.late) {
			continue
		}
		p.overdue = p.states.some(func(s state) bool { return s.place.Parked() && m.late(s) })
		if p.overdue {
			m.reach(condition.TimeoutPassed)
		} else {
			m.reach(condition.BackoffEnded)
		}
		p.states = slices.DeleteFunc(p.states, m.late)
	}
}

// drift moves the clock, and allows whatever timers may have done meanwhile.
func (m *Model) drift(d time.Duration) {
	from := m.now
	m.now += d
	timedOut := false
	for _, p := range m.pods {
		// States are appended while the loop runs: one timer can lead to the next.
		for i := 0; i < len(p.states); i++ { //nolint:intrange // A range would read the length once.
			switch s := p.states[i]; {
			case s.place == trace.Backoff && m.now >= s.due:
				m.leaveBackoff(p, s, &p.states)
			case s.place.Parked() && !m.traits.NoTimeout && m.now >= m.timeout(s):
				timedOut = true
				m.wakeAt(max(from, m.timeout(s)), p, s, &p.states)
				m.wakeAt(m.now, p, s, &p.states)
			case d > Tick && s.place == trace.Backoff:
				m.reach(condition.BackoffHeld)
			case d > Tick && s.place.Parked():
				m.reach(condition.TimeoutHeld)
			}
		}
	}
	if timedOut {
		for _, p := range m.pods {
			if p.place() == trace.InFlight {
				m.hear(p, news{unsure: true})
			}
		}
	}
}

// late reports whether a timer must have moved the pod out of s by now.
func (m *Model) late(s state) bool {
	return s.place == trace.Backoff && m.now >= s.due+backoffSlack ||
		s.place.Parked() && !m.traits.NoTimeout && m.now >= s.deadline
}

// timeout returns the time from which a parked pod may be woken at any moment.
func (m *Model) timeout(s state) time.Duration { return s.stamp + m.settings.MaxUnschedulable }

func (m *Model) park(s state, pool trace.Place) state {
	s = s.in(pool)
	s.deadline = m.now + m.settings.MaxUnschedulable + timeoutSlack
	return s
}

// failed restamps a slot, counts the failure, and works out the backoff up to limit.
func (m *Model) failed(s slot, erred bool, limit time.Duration) slot {
	var n int32
	if erred {
		s.errors++
		n = s.errors
	} else {
		s.errors = 0
		s.rejections++
		n = s.rejections
	}
	s.stamp, s.due = m.now, longAgo
	if limit == 0 {
		return s
	}
	backoff := m.settings.InitialBackoff
	for ; n > 1 && 0 < backoff && backoff < limit; n-- {
		m.reach(condition.BackoffDoubled)
		backoff *= 2
	}
	if backoff > limit {
		m.reach(condition.BackoffCapped)
	}
	s.due = m.now + min(backoff, limit)
	return s
}
