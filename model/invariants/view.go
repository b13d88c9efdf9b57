package invariants

import (
	"iter"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

const (
	nowhere model.Places = 1 << trace.Gone
	awake   model.Places = 1<<trace.Active | 1<<trace.Backoff
)

// Observe records what the queue showed after a step. This model does not predict pools, so it checks gauges against the listing.
func (m *Model) Observe(seen model.Observation) {
	m.seen = seen
	for i := range m.pods {
		if p := &m.pods[i]; m.woken(p) {
			p.demanded = true
		}
	}
}

// woken reports whether the adapter called Config.Wake for a queued pod in the last step, and nothing else holds the pod back.
func (m *Model) woken(p *pod) bool {
	return m.strict && m.seen.MustWake(p.name) && m.queued(p) && !m.mayBeUnlisted(p) && p.gates.Closed() == 0
}

// KnowsPolicy reports false: this model does not know the queue's order, pools or delays.
func (*Model) KnowsPolicy() bool { return false }

// AllowsDuplicates reports whether the queue may hold a pod more than once, as a queue of keys may.
func (m *Model) AllowsDuplicates() bool { return !m.strict }

// Pod returns what the model knows about a pod.
func (m *Model) Pod(name string) model.Pod {
	p := m.find(name)
	v := model.Pod{Name: name, Places: nowhere, Closed: p.gates.Closed(), Rejectors: p.rejectors}
	switch {
	case m.queued(p) && m.mayBeUnlisted(p):
		v.Place, v.Places = trace.Active, model.AnyPool|nowhere
	case m.woken(p):
		v.Place, v.Places = trace.Active, awake
	case m.queued(p):
		v.Place, v.Places = trace.Active, model.AnyPool
	case p.live():
		v.Place, v.Places = trace.InFlight, 1<<trace.InFlight
	case p.generation > 0 && m.stale > 0:
		v.Places |= model.AnyPool
	}
	return v
}

// AppendPods appends the pods that are neither deleted nor withdrawn.
func (m *Model) AppendPods(buffer []model.Pod) []model.Pod {
	for i := range m.pods {
		if m.pods[i].live() {
			buffer = append(buffer, m.Pod(m.pods[i].name))
		}
	}
	return buffer
}

// See reports whether a pod may be in a place.
func (m *Model) See(name string, place trace.Place, _ trace.Plugins) bool {
	return m.Pod(name).Places.Has(place)
}

// Gauges returns the ranges that agree with the listing. Without a listing, it only limits each gauge to what the queue may hold.
func (m *Model) Gauges() (g model.Gauges) {
	most, unlisted := m.stale+len(m.attempts), m.stale
	for i := range m.pods {
		p := &m.pods[i]
		most += p.entries
		switch {
		case !p.live() || !m.mayBeUnlisted(p):
		case m.strict:
			unlisted++
		default:
			unlisted += p.entries
		}
	}
	for plugin := range contract.NumPlugins {
		g.Plugins[plugin].Max = most
	}
	if !m.listed {
		unlisted = most
	}
	for pool := range contract.NumPlaces {
		g.Pools[pool].Max = unlisted
	}
	g.Pools[trace.Active].Max += len(m.attempts)
	for listed := range m.seen.Listed() {
		g.Pools[listed.Place].Max++
		if p := m.find(listed.Name); m.queued(p) && !m.mayBeUnlisted(p) && !listed.Duplicate {
			g.Pools[listed.Place].Min++
		}
	}
	return g
}

// Counted lists the pods that a pool's gauge may count. A pod appears once for each priority
// that a pod has had and each copy that may be queued.
func (m *Model) Counted(pool trace.Place) (ranks []model.Rank) {
	for i := range m.pods {
		p := &m.pods[i]
		for _, priority := range p.priorities {
			for range m.mostEntries(p, pool) {
				ranks = append(ranks, model.Rank{Name: p.name, Priority: priority})
			}
		}
	}
	return ranks
}

func (m *Model) mostEntries(p *pod, pool trace.Place) int {
	if !m.strict || !m.listed || m.mayBeUnlisted(p) {
		return p.entries + m.stale + len(m.attempts)
	}
	places := m.seen.PlacesOf(p.name)
	if slices.Contains(places, pool) || pool == trace.Active && slices.Contains(places, trace.InFlight) {
		return len(places)
	}
	return 0
}

// Clean reports whether the latest observation listed no pod, and had zero on every gauge.
func (m *Model) Clean() bool {
	for range m.seen.Listed() {
		return false
	}
	for _, value := range m.seen.PoolGauges() {
		if value != 0 {
			return false
		}
	}
	return !m.seen.CountsRejections()
}

// Now returns the model's time.
func (m *Model) Now() time.Duration { return m.now }

// Popping reports whether a pop has started and not returned.
func (m *Model) Popping() bool { return m.popping }

// Attempts returns the pod's name for each open attempt, oldest first.
func (m *Model) Attempts() (names []string) {
	for _, a := range m.attempts {
		names = append(names, a.name)
	}
	return names
}

// Fits always reports true, because this model has no nodes.
func (*Model) Fits(trace.Step) (surely, possibly bool) { return true, true }

// OpenGroup returns "", because this model has no groups.
func (*Model) OpenGroup() string { return "" }

// OpenTree returns nil, because this model has no groups.
func (*Model) OpenTree() []model.Group { return nil }

// Lagging reports false, because this model has no watch.
func (*Model) Lagging() bool { return false }

// Count does nothing, because this model detects no conditions for the report's coverage.
func (*Model) Count(*contract.ConditionCounts) {}

// MayBeParked reports whether the latest listing showed the pod as parked.
// With no listing, it reports whether a gauge counted any parked pod.
func (m *Model) MayBeParked(name string) bool {
	if m.listed {
		return slices.ContainsFunc(m.seen.PlacesOf(name), func(place trace.Place) bool { return !awake.Has(place) })
	}
	for pool, value := range m.seen.PoolGauges() {
		if !awake.Has(pool) && value > 0 {
			return true
		}
	}
	return false
}

// nothingShown stands in for the observation until the first step has been observed.
type nothingShown struct{}

func (nothingShown) Listed() iter.Seq[model.ListedPod] { return func(func(model.ListedPod) bool) {} }
func (nothingShown) PlacesOf(string) []trace.Place     { return nil }
func (nothingShown) PoolGauges() iter.Seq2[trace.Place, float64] {
	return func(func(trace.Place, float64) bool) {}
}
func (nothingShown) CountsRejections() bool { return false }
func (nothingShown) IsShelved(string) bool  { return false }
func (nothingShown) MustWake(string) bool   { return false }
