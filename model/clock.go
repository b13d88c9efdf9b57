package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// How late a queue's timers may be. kube-scheduler looks at each pool so often.
const (
	backoffSlack = time.Second
	timeoutSlack = 30 * time.Second
)

// Now returns the model's time.
func (m *Model) Now() time.Duration { return m.now }

// tolerateTimers moves the clock, and adds whatever timers may have done meanwhile.
func (m *Model) tolerateTimers(d time.Duration) {
	from := m.now
	m.now += d
	anyTimedOut := false
	var closedByGroup map[string]trace.Plugins
	for _, p := range m.pods {
		if !p.states.some(m.timerMayFire) {
			continue
		}
		if p.group != "" && closedByGroup == nil {
			closedByGroup = m.closedByGroup()
		}
		m.fireTimers(p, closedGates{own: m.closedFor(p), entry: closedByGroup[p.group]}, from)
		anyTimedOut = anyTimedOut || p.states.some(m.timedOut)
	}
	if !anyTimedOut {
		return
	}
	// To kube-scheduler the timeout is an event like any other, which the pods in flight hear.
	for _, p := range m.pods {
		if p.place() == trace.InFlight {
			m.hear(p, inFlightEvents{mayWake: true})
		}
	}
}

// fireTimers adds the states that p comes to if its timers fire between from and now.
func (m *Model) fireTimers(p *pod, closed closedGates, from time.Duration) {
	// States are appended while the loop runs: one timer can lead to the next.
	for i := 0; i < len(p.states); i++ { //nolint:intrange // A range would read the length once.
		switch s := tolerated(p.states[i]); {
		case m.backedOff(s):
			m.leaveBackoff(closed, s, &p.states)
		case m.timedOut(s):
			// The first and the last moment cover all between.
			m.wakeAt(max(from, m.timeout(s)), closed, s, &p.states)
			m.wakeAt(m.now, closed, s, &p.states)
		}
	}
}

// requireTimers strikes out the states that a timer must have ended by now.
func (m *Model) requireTimers() {
	for _, p := range m.pods {
		p.overdue = false
		if p.states.some(m.late) {
			p.overdue = p.states.some(m.pastDeadline)
			p.states.strike(m.late)
		}
	}
}

func (m *Model) timerMayFire(s state) bool { return m.backedOff(s) || m.timedOut(s) }

func (m *Model) backedOff(s state) bool { return s.place == trace.Backoff && m.now >= s.due }

func (m *Model) timedOut(s state) bool { return m.awaitsTimeout(s) && m.now >= m.timeout(s) }

func (m *Model) late(s state) bool {
	return s.place == trace.Backoff && m.now >= s.due+backoffSlack || m.pastDeadline(s)
}

func (m *Model) pastDeadline(s state) bool { return m.awaitsTimeout(s) && m.now >= s.deadline }

func (m *Model) awaitsTimeout(s state) bool { return s.place.Parked() && !m.traits.NoTimeout }

// timeout returns the time from which a parked pod may be woken at any moment.
func (m *Model) timeout(s state) time.Duration { return s.stamp + m.settings.MaxUnschedulable }

// park puts a pod in unschedulable or gated, and starts the wait for its timeout.
func (m *Model) park(s state, pool trace.Place) state {
	s = s.in(pool)
	s.deadline = m.now + m.settings.MaxUnschedulable + timeoutSlack
	return s
}

// failed restamps a pod or an entry, counts the failure, and works out the backoff up to limit.
func (m *Model) failed(q queueingParams, erred bool, limit time.Duration) queueingParams {
	if erred {
		q.errors++
	} else {
		q.errors = 0
		q.rejections++
	}
	q.stamp, q.due = m.now, longAgo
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
