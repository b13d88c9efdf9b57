package model

import (
	"math"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// How late a queue's timers may be. kube-scheduler looks at each pool so often.
const (
	backoffSlack = time.Second
	timeoutSlack = 30 * time.Second
)

// clock is the model's time.
type clock struct {
	// lastStep is when the last step was taken.
	now, lastStep time.Duration
	// alarm is a time before which no timer fires, so that most moves look at no pod.
	alarm    time.Duration
	lastMove move
}

// move numbers the moves of the clock. None is zero.
type move uint64

const never = time.Duration(math.MaxInt64)

// Now returns the model's time.
func (m *Model) Now() time.Duration { return m.now }

// setAlarm makes sure that the clock looks at p in time.
func (m *Model) setAlarm(p *pod) {
	for _, s := range p.states {
		if s.place == trace.Backoff {
			m.alarm = min(m.alarm, s.due)
		} else if m.awaitsTimeout(s) {
			m.alarm = min(m.alarm, s.stamp+m.settings.MaxUnschedulable)
		}
	}
}

// tolerateTimers moves the clock, and adds whatever timers may have done meanwhile.
func (m *Model) tolerateTimers(d time.Duration) {
	from := m.now
	m.now += d
	if m.now < m.alarm {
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
		m.hear(p, inFlightEvents{mayWake: true})
	}
}

// fireTimers adds the states that p comes to if its timers fire between from and now.
func (m *Model) fireTimers(p *pod, closed closedGates, from time.Duration) {
	// States are appended while the loop runs: one timer can lead to the next.
	for i := 0; i < len(p.states); i++ { //nolint:intrange // A range would read the length once.
		switch s := tolerated(p.states[i]); {
		case m.backedOff(s):
			m.leaveBackoff(closed, s, &p.states)
		case m.mayTimeOut(s):
			m.timeOut(from, closed, s, &p.states)
		}
	}
}

// requireTimers strikes out the states that a timer must have ended by now.
func (m *Model) requireTimers() {
	m.lastMove++
	if m.now < m.alarm {
		return
	}
	m.alarm = never
	for _, p := range m.pods {
		if p.states.some(m.missedTimeout) {
			p.overdueAt = m.lastMove
		}
		if p.states.some(m.late) {
			p.states.strike(m.late)
		}
		m.setAlarm(p)
	}
}

// overdue reports whether the last move of the clock took p past its timeout.
func (m *Model) overdue(p *pod) bool { return p.overdueAt != 0 && p.overdueAt == m.lastMove }

func (m *Model) timerMayFire(s state) bool { return m.backedOff(s) || m.mayTimeOut(s) }

func (m *Model) backedOff(s state) bool { return s.place == trace.Backoff && m.now >= s.due }

func (m *Model) late(s state) bool {
	return s.place == trace.Backoff && m.now >= s.due+backoffSlack || m.missedTimeout(s)
}

// failed restamps a pod or an entry, counts the failure, and works out the backoff up to limit.
func (m *Model) failed(q queueingParams, erred bool, limit time.Duration) queueingParams {
	if erred {
		q.errors++
	} else {
		q.errors = 0
		q.rejections++
	}
	q.stamp, q.due, q.flushed = m.now, longAgo, false
	if limit == 0 {
		return q
	}
	backoff := m.settings.InitialBackoff
	for n := q.failures(); n > 1 && 0 < backoff && backoff < limit; n-- {
		backoff *= 2
	}
	q.due = m.now + min(backoff, limit)
	return q
}

// failures is the count that backoff grows with: the errors in a row or, after a rejection, all rejections.
func (q queueingParams) failures() int32 {
	if q.errors > 0 {
		return q.errors
	}
	return q.rejections
}
