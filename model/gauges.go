package model

import (
	"strconv"

	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/trace"
)

// Range holds the values that a gauge may have.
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

// Gauges is what every gauge should read.
type Gauges struct {
	pending [count.Places]Range
	plugin  [count.Plugins]Range
}

// Pending returns the number of pods in a pool.
func (g *Gauges) Pending(pool trace.Place) Range { return g.pending[pool] }

// Plugin returns the number of queued pods that a plugin rejects.
func (g *Gauges) Plugin(plugin trace.Plugin) Range { return g.plugin[plugin] }

// Gauges returns what every gauge should read now.
func (m *Model) Gauges() (g Gauges) {
	for _, p := range m.pods {
		var places Places
		always, ever := trace.Cast, trace.Plugins(0)
		for _, s := range p.states {
			places |= only(s.place)
			always &= s.rejectors
			ever |= s.rejectors
		}
		for place := range places.all() {
			g.pending[place].count(places == only(place), true)
		}
		for plugin := range ever.All() {
			g.plugin[plugin].count(always.Has(plugin), true)
		}
	}
	if m.traits.ActiveCountsInFlight {
		// The attempt of a deleted pod may count or not.
		for _, a := range m.attempts {
			g.pending[trace.Active].count(m.podOf(a) != nil, true)
		}
	}
	return g
}
