package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// window is the period in which a timer must fire. The queue may choose any moment in it.
type window struct{ from, until time.Duration }

func (w window) overlaps(other window) bool { return w.from <= other.until && other.from <= w.until }

func (w window) union(other window) window {
	return window{min(w.from, other.from), max(w.until, other.until)}
}

// park puts a pod in unschedulable or gated, and sets its timeout window.
// The queue may count the timeout from the pod's timestamp or from its previous timeout, and must count it from no later than now.
func (m *Model) park(s state, pool trace.Place) state {
	from := max(s.timeout.from, s.timestamp+m.settings.MaxUnschedulable)
	s = s.in(pool)
	s.timeout = window{from, m.now + m.settings.MaxUnschedulable + timeoutSlack}
	return s
}

// timeOut adds the states of a parked pod that times out between earliest and now.
// If a gate refuses the pod, the next timeout comes a full timeout period later (FlushTimestamp).
func (m *Model) timeOut(earliest time.Duration, closed closedGates, s state, next *states) {
	earliest = max(earliest, s.timeout.from)
	s.timeout.from, s.flushed = earliest+m.settings.MaxUnschedulable, true
	// The outcomes at the first and the last moment include the outcomes at every moment between them.
	m.wakeAt(earliest, closed, s, next)
	m.wakeAt(m.now, closed, s, next)
}

func (m *Model) awaitsTimeout(s state) bool { return s.place.Parked() && !m.traits.NoTimeout }

func (m *Model) mayTimeOut(s state) bool { return m.awaitsTimeout(s) && m.now >= s.timeout.from }

func (m *Model) missedTimeout(s state) bool { return m.awaitsTimeout(s) && m.now >= s.timeout.until }

// leftOver reports whether a parked pod's timestamp is older than the timeout.
// While such a pod exists, kube-scheduler's flush may raise an event that wakes any pod in flight when its attempt fails.
func (m *Model) leftOver(s state) bool {
	return m.awaitsTimeout(s) && m.now >= s.timestamp+m.settings.MaxUnschedulable
}
