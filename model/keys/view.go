package keys

import (
	"slices"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

const gone model.Places = 1 << trace.Gone

// Pod returns what the model knows about a key. Its place is Gone if the queue does not hold the key.
func (m *Model) Pod(name string) (v model.Pod) {
	if k := m.find(name); k != nil {
		m.describe(k, &v)
		return v
	}
	return model.Pod{Name: name, Places: gone}
}

// AppendPods appends each key that the queue may hold, including stale keys, oldest first.
func (m *Model) AppendPods(buffer []model.Pod) []model.Pod {
	buffer = slices.Grow(buffer, len(m.keys))
	for _, k := range m.keys {
		if k.inFlight || k.states.some(isReady) || k.states.some(state.waits) {
			buffer = append(buffer, model.Pod{})
			m.describe(k, &buffer[len(buffer)-1])
		}
	}
	return buffer
}

// describe writes what the model knows about k into v, which must be zero. Returning a Pod would copy a large struct at every step.
func (m *Model) describe(k *key, v *model.Pod) {
	v.Name, v.Priority, v.Place = k.name, k.pod.priority, k.placeOf(k.states[0])
	for _, s := range k.states {
		v.Places |= 1 << k.placeOf(s)
		if !s.waits() || s.due == never {
			continue
		}
		if v.Latest == 0 || s.due < v.Earliest {
			v.Earliest = s.due
		}
		v.Latest = max(v.Latest, m.latest(s))
	}
}

// See tells the model where the real queue has a key. It reports whether that was possible, and changes nothing if not.
func (m *Model) See(name string, place trace.Place, gatingPlugin trace.Plugins) bool {
	k := m.find(name)
	if k == nil {
		return place == trace.Gone
	}
	return gatingPlugin == 0 && k.states.keep(func(s state) bool { return k.placeOf(s) == place })
}

// Attempts returns the name of each key in flight, oldest first.
func (m *Model) Attempts() []string { return slices.Clone(m.attempts) }

// counting returns the pools whose gauges must count a key, and the pools whose gauges may count it.
// A key that is active or in flight may also be counted in the pool of a timer that is still running.
func (m *Model) counting(k *key, s state) (must, may model.Places) {
	switch {
	case !k.inFlight:
		must = 1 << k.placeOf(s)
	case m.traits.ActiveCountsInFlight || m.ActiveCountsReadded && s.ready:
		must = 1 << trace.Active
	}
	return must &^ gone, (must | 1<<s.timer) &^ gone
}

// Gauges returns what the gauge of each pool should read.
func (m *Model) Gauges() (g model.Gauges) {
	for _, k := range m.keys {
		always, ever := ^model.Places(0), model.Places(0)
		for _, s := range k.states {
			must, may := m.counting(k, s)
			always, ever = always&must, ever|may
		}
		for _, pool := range [...]trace.Place{trace.Active, trace.Backoff, trace.Unschedulable} {
			if always.Has(pool) {
				g.Pools[pool].Min++
			}
			if ever.Has(pool) {
				g.Pools[pool].Max++
			}
		}
	}
	return g
}

// Counted returns each key that the gauge of a pool may count, once for each priority that it may have.
func (m *Model) Counted(pool trace.Place) []model.Rank {
	ranks := make([]model.Rank, 0, len(m.keys))
	for _, k := range m.keys {
		first := len(ranks)
		for _, s := range k.states {
			rank := model.Rank{Name: k.name, Priority: s.priority}
			if !s.ready && !s.waits() {
				rank.Priority = s.popped
			}
			if _, may := m.counting(k, s); may.Has(pool) && !slices.Contains(ranks[first:], rank) {
				ranks = append(ranks, rank)
			}
		}
	}
	return ranks
}
