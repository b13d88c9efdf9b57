package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// window is a stretch of time in which a timer fires, at a moment that is the queue's to choose.
type window struct{ from, until time.Duration }

func (w window) overlaps(other window) bool { return w.from <= other.until && other.from <= w.until }

func (w window) union(other window) window {
	return window{min(w.from, other.from), max(w.until, other.until)}
}

// park puts a pod in unschedulable or gated. Its timeout may count from its
// stamp, or from when it last fired, and must count from now at the latest.
func (m *Model) park(s state, pool trace.Place) state {
	from := max(s.timeout.from, s.stamp+m.settings.MaxUnschedulable)
	s = s.in(pool)
	s.timeout = window{from, m.now + m.settings.MaxUnschedulable + timeoutSlack}
	return s
}

// timeOut wakes a parked pod at some moment between earliest and now. If a gate
// refuses it, the next timeout is a whole one later (FlushTimestamp).
func (m *Model) timeOut(earliest time.Duration, closed closedGates, s state, next *states) {
	earliest = max(earliest, s.timeout.from)
	s.timeout.from, s.flushed = earliest+m.settings.MaxUnschedulable, true
	// The first and the last moment cover all between.
	m.wakeAt(earliest, closed, s, next)
	m.wakeAt(m.now, closed, s, next)
}

func (m *Model) awaitsTimeout(s state) bool { return s.place.Parked() && !m.traits.NoTimeout }

func (m *Model) mayTimeOut(s state) bool { return m.awaitsTimeout(s) && m.now >= s.timeout.from }

func (m *Model) missedTimeout(s state) bool { return m.awaitsTimeout(s) && m.now >= s.timeout.until }

// leftOver reports whether a parked pod's stamp is older than the timeout. While
// there is such a pod, kube-scheduler may raise an event that wakes any other in flight.
func (m *Model) leftOver(s state) bool {
	return m.awaitsTimeout(s) && m.now >= s.stamp+m.settings.MaxUnschedulable
}
