package model

import (
	"math"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// How late a queue may end a backoff or a timeout. These are the periods of kube-scheduler's two flush loops.
const (
	backoffSlack = time.Second
	timeoutSlack = 30 * time.Second
)

// clock holds the model's time.
type clock struct {
	// lastStep is when the last step was taken.
	now, lastStep time.Duration
	// nextTimer is a time before which no timer fires. It lets most clock advances skip the loop over all pods.
	nextTimer   time.Duration
	lastAdvance advanceID
}

// advanceID numbers the calls of Advance, starting from 1.
type advanceID uint64

const never = time.Duration(math.MaxInt64)

// Now returns the model's time.
func (m *Model) Now() time.Duration { return m.now }

// scheduleTimers lowers nextTimer to the earliest time at which a timer of p may fire.
func (m *Model) scheduleTimers(p *pod) {
	for _, s := range p.states {
		if s.place == trace.Backoff {
			m.nextTimer = min(m.nextTimer, s.backoffEnd)
		} else if m.awaitsTimeout(s) {
			m.nextTimer = min(m.nextTimer, s.timestamp+m.settings.MaxUnschedulable)
		}
	}
}

// tolerateTimers advances the clock, and adds the states that pods are in if their timers fired meanwhile.
func (m *Model) tolerateTimers(d time.Duration) {
	from := m.now
	m.now += d
	if m.now < m.nextTimer {
		return
	}
	anyLeftOver := false
	var gatesByRoot map[groupKey]entryGates
	for _, p := range m.pods {
		if p.states.some(m.timerMayFire) {
			if p.group != "" && gatesByRoot == nil {
				gatesByRoot = m.gatesByRoot()
			}
			m.fireTimers(p, gatesByRoot[p.root].forMember(m.closedFor(p)), from)
		}
		anyLeftOver = anyLeftOver || p.states.some(m.leftOver)
	}
	if !anyLeftOver {
		return
	}
	for _, p := range m.pods {
		m.recordEvent(p, inFlightEvents{mayWake: true})
	}
}

// fireTimers adds the states that p reaches if its timers fire between from and now.
func (m *Model) fireTimers(p *pod, closed closedGates, from time.Duration) {
	// The loop also visits the states that it appends, because a timeout can be followed by the end of a backoff.
	for i := 0; i < len(p.states); i++ { //nolint:intrange // A range would read the length once.
		switch s := tolerated(p.states[i]); {
		case m.backedOff(s):
			m.leaveBackoff(closed, s, &p.states)
		case m.mayTimeOut(s):
			m.timeOut(from, closed, s, &p.states)
		}
	}
}

// requireTimers removes the states that are impossible because a timer must have fired by now.
func (m *Model) requireTimers() {
	m.lastAdvance++
	if m.now < m.nextTimer {
		return
	}
	m.nextTimer = never
	for _, p := range m.pods {
		if p.states.some(m.missedTimeout) {
			p.overdueAt = m.lastAdvance
		}
		if p.states.some(m.late) {
			p.states.ruleOut(m.late)
		}
		m.scheduleTimers(p)
	}
}

// overdue reports whether the latest Advance passed the time by which the timeout had to wake p.
func (m *Model) overdue(p *pod) bool { return p.overdueAt != 0 && p.overdueAt == m.lastAdvance }

func (m *Model) timerMayFire(s state) bool { return m.backedOff(s) || m.mayTimeOut(s) }

func (m *Model) backedOff(s state) bool { return s.place == trace.Backoff && m.now >= s.backoffEnd }

func (m *Model) late(s state) bool {
	return s.place == trace.Backoff && m.now >= s.backoffEnd+backoffSlack || m.missedTimeout(s)
}

// failed returns q after one more failure: with a new timestamp, new failure counts, and a backoff of at most limit.
func (m *Model) failed(q queueingParams, erred bool, limit time.Duration) queueingParams {
	if erred {
		q.errors++
	} else {
		q.errors = 0
		q.rejections++
	}
	q.timestamp, q.backoffEnd, q.flushed = m.now, longAgo, false
	switch {
	case m.traits.Backoff != nil:
		q.attempts++
		settings := m.settings
		settings.MaxBackoff = limit
		q.backoffEnd = m.now + m.traits.Backoff(Failures{Counted: int(q.failures()), Attempts: int(q.attempts)}, settings)
	case limit > 0:
		q.backoffEnd = m.now + Doubled(m.settings.InitialBackoff, int(q.failures()), limit)
	}
	return q
}

// failures returns the count that backoff doubles with: consecutive errors after an error, and otherwise all rejections so far.
func (q queueingParams) failures() int32 {
	if q.errors > 0 {
		return q.errors
	}
	return q.rejections
}
