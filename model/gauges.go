package model

import (
	"strconv"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Range is the inclusive range of values that a gauge may have.
type Range struct{ Min, Max int }

func (r Range) String() string {
	if r.Min == r.Max {
		return strconv.Itoa(r.Min)
	}
	return strconv.Itoa(r.Min) + " to " + strconv.Itoa(r.Max)
}

func (r *Range) count(surely, possibly bool) {
	if surely {
		r.Min++
	}
	if possibly {
		r.Max++
	}
}

// Gauges holds the expected values of the pending gauge for each pool, and of the gauge of rejected pods for each plugin.
type Gauges struct {
	Pools   [contract.NumPlaces]Range
	Plugins [contract.NumPlugins]Range
}

// Pending returns the number of pods in a pool.
func (g *Gauges) Pending(pool trace.Place) Range { return g.Pools[pool] }

// Plugin returns the number of queued pods that a plugin has rejected or gated.
func (g *Gauges) Plugin(plugin trace.Plugin) Range { return g.Plugins[plugin] }

// Gauges returns what every gauge should read now.
func (m *Model) Gauges() (g Gauges) {
	for _, p := range m.pods {
		var places Places
		always, ever := trace.FakePlugins, trace.Plugins(0)
		for _, s := range p.states {
			places |= only(s.place)
			always &= s.rejectors
			ever |= s.rejectors
		}
		for place := range places.all() {
			g.Pools[place].count(places == only(place), true)
		}
		for plugin := range ever.All() {
			g.Plugins[plugin].count(always.Has(plugin), true)
		}
	}
	if m.traits.ActiveCountsInFlight {
		// The gauge may or may not count an open attempt whose pod was deleted.
		for _, a := range m.attempts {
			g.Pools[trace.Active].count(m.podOf(a) != nil, true)
		}
	}
	return g
}

// Counted returns the name and priority of each pod that the gauge of a pool may count.
func (m *Model) Counted(pool trace.Place) (ranks []Rank) {
	for pod := range m.Pods() {
		if pod.Places.Has(pool) {
			ranks = append(ranks, Rank{Name: pod.Name, Priority: pod.Priority})
		}
	}
	if pool == trace.Active && m.traits.ActiveCountsInFlight {
		for _, name := range m.Attempts() {
			ranks = append(ranks, Rank{Name: name, Priority: m.Pod(name).Priority})
		}
	}
	return ranks
}
