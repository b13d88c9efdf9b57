package keys

import (
	"cmp"
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// priorityOnAdd returns the priority that a key has after an add.
func (m *Model) priorityOnAdd(k *key, s state, by trace.Op) int32 {
	switch given := m.chosen(by, k.pod.priority); {
	case m.Priority == model.NoPriority:
		return 0
	case m.Priority == model.HighestPriority && (s.ready || s.waits()):
		return max(s.priority, given)
	case m.Priority == model.FirstPriority && k.inFlight:
		return s.popped
	case m.Priority == model.FirstPriority && s.ready:
		return s.priority
	default:
		return given
	}
}

// priorityOnFail returns the priority that a key has after a failed attempt.
func (m *Model) priorityOnFail(s state) int32 {
	switch given := m.chosen(trace.Fail, s.popped); {
	case m.Priority == model.HighestPriority && (s.ready || s.waits()):
		return max(s.priority, given)
	case s.ready:
		return s.priority
	default:
		return given
	}
}

// chosen returns the priority that a type of step passes to the queue.
func (m *Model) chosen(by trace.Op, usual int32) int32 {
	if m.PriorityOf == nil {
		return usual
	}
	return m.PriorityOf(by, usual)
}

// reprioritized sets a key's priority. Among the keys of its new priority, a ready key may keep its timestamp or come last.
func (m *Model) reprioritized(s state, priority int32) state {
	if s.ready && s.priority != priority {
		s.since.until = m.now
	}
	s.priority = priority
	return s
}

// ahead reports whether k must be popped before other, in all possible states of both keys.
func (m *Model) ahead(k, other *key) bool {
	return k.states.every(func(s state) bool {
		return other.states.every(func(o state) bool {
			return !o.ready || m.compare(k.rank(s, s.since.until), other.rank(o, o.since.from)) < 0 &&
				m.compare(k.rank(s, s.since.from), other.rank(o, o.since.until)) < 0
		})
	})
}

// outranks reports whether k has a higher priority than other, in all possible states of both keys.
func (m *Model) outranks(k, other *key) bool {
	return m.traits.Compare == nil && k.states.every(func(s state) bool {
		return other.states.every(func(o state) bool { return !o.ready || s.priority > o.priority })
	})
}

func (k *key) rank(s state, since time.Duration) model.Rank {
	return model.Rank{Name: k.name, Priority: s.priority, Created: k.pod.created, Stamp: since}
}

func (m *Model) compare(a, b model.Rank) int {
	switch {
	case m.traits.Compare != nil:
		return m.traits.Compare(a, b)
	case a.Priority != b.Priority:
		return cmp.Compare(b.Priority, a.Priority)
	case m.traits.TieBreak == model.ByStamp:
		return cmp.Compare(a.Stamp, b.Stamp)
	case m.traits.TieBreak == model.ByCreation:
		return cmp.Compare(a.Created, b.Created)
	default:
		return 0
	}
}

// first returns the best of the keys that are certainly poppable, or nil.
func (m *Model) first() (first *key) {
	for _, k := range m.keys {
		if k.poppable() && (first == nil || m.ahead(k, first)) {
			first = k
		}
	}
	return first
}
