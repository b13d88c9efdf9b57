package ledger

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/internal/count"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// AnyPool is where a pod that is owed may be.
const AnyPool model.Places = 1<<trace.Active | 1<<trace.Backoff | 1<<trace.Unschedulable | 1<<trace.Gated | 1<<trace.Incomplete | 1<<trace.Pending

const (
	nowhere model.Places = 1 << trace.Gone
	awake   model.Places = 1<<trace.Active | 1<<trace.Backoff
)

// Read takes in an observation, since it is the listing that says what the gauges should read.
func (l *Ledger) Read(seen *observation.Observation) {
	l.seen = seen
	for _, name := range seen.Woken {
		if p := l.find(name); l.woken(p) {
			p.demanded = true
		}
	}
}

// woken reports whether the adapter has said that the last step must wake a pod, and nothing else holds it.
func (l *Ledger) woken(p *pod) bool {
	return l.strict && slices.Contains(l.seen.Woken, p.name) && l.owes(p) && !l.excused(p) && p.gates.Closed() == 0
}

// Strict reports whether the queue may hold a pod only once.
func (l *Ledger) Strict() bool { return l.strict }

// Pod returns the view of a pod.
func (l *Ledger) Pod(name string) model.Pod {
	p := l.find(name)
	v := model.Pod{Name: name, Places: nowhere, Closed: p.gates.Closed(), Rejectors: p.rejectors}
	switch {
	case l.owes(p) && l.excused(p):
		v.Place, v.Places = trace.Active, AnyPool|nowhere
	case l.woken(p):
		v.Place, v.Places = trace.Active, awake
	case l.owes(p):
		v.Place, v.Places = trace.Active, AnyPool
	case p.live():
		v.Place, v.Places = trace.InFlight, 1<<trace.InFlight
	case p.generation > 0 && l.stale > 0:
		v.Places |= AnyPool
	}
	return v
}

// Pods appends the pods that exist.
func (l *Ledger) Pods(buffer []model.Pod) []model.Pod {
	for i := range l.pods {
		if l.pods[i].live() {
			buffer = append(buffer, l.Pod(l.pods[i].name))
		}
	}
	return buffer
}

// See reports whether a pod may be in a place.
func (l *Ledger) See(name string, place trace.Place, _ trace.Plugins) bool {
	return l.Pod(name).Places.Has(place)
}

// Gauges follows the listing. Without one it knows only the most that the queue can hold.
func (l *Ledger) Gauges() (g reference.Gauges) {
	most, unlisted := l.stale+len(l.attempts), l.stale
	for i := range l.pods {
		p := &l.pods[i]
		most += p.entries
		switch {
		case !p.live() || !l.excused(p):
		case l.strict:
			unlisted++
		default:
			unlisted += p.entries
		}
	}
	for plugin := range count.Plugins {
		g.Plugin[plugin].Max = most
	}
	if !l.listed {
		unlisted = most
	}
	for pool := range count.Places {
		g.Pending[pool].Max = unlisted
	}
	g.Pending[trace.Active].Max += len(l.attempts)
	for i, member := range l.seen.Listing {
		g.Pending[member.Place].Max++
		if p := l.find(member.Name); l.owes(p) && !l.excused(p) && !slices.Contains(l.seen.Listing[:i], member) {
			g.Pending[member.Place].Min++
		}
	}
	return g
}

// Counted has a pod under each priority that it has had, as often as the queue can hold it.
func (l *Ledger) Counted(pool trace.Place) (ranks []model.Rank) {
	for i := range l.pods {
		p := &l.pods[i]
		for _, priority := range p.priorities {
			for range l.mostEntries(p, pool) {
				ranks = append(ranks, model.Rank{Name: p.name, Priority: priority})
			}
		}
	}
	return ranks
}

func (l *Ledger) mostEntries(p *pod, pool trace.Place) int {
	switch here := func(m target.Member) bool {
		return m.Place == pool || m.Place == trace.InFlight && pool == trace.Active
	}; {
	case !l.strict || !l.listed || l.excused(p):
		return p.entries + l.stale + len(l.attempts)
	case slices.ContainsFunc(l.seen.Listing.Of(p.name), here):
		return len(l.seen.Listing.Of(p.name))
	default:
		return 0
	}
}

// Clean reports whether the queue last showed no pod, and zero on every gauge.
func (l *Ledger) Clean() bool {
	counts := func(r target.Reading) bool { return r.Value != 0 }
	return len(l.seen.Listing) == 0 && !slices.ContainsFunc(l.seen.Pending, counts) && l.seen.Rejected == [count.Plugins]float64{}
}

// Now returns the ledger's time.
func (l *Ledger) Now() time.Duration { return l.now }

// Popping reports whether a pop has started and not returned.
func (l *Ledger) Popping() bool { return l.popping }

// Attempts returns the pod's name for each open attempt, oldest first.
func (l *Ledger) Attempts() (names []string) {
	for _, a := range l.attempts {
		names = append(names, a.name)
	}
	return names
}

// The ledger knows no nodes, groups or watches, and none of the contract's conditions.

// Fits finds room on every node.
func (*Ledger) Fits(trace.Step) (surely, possibly bool) { return true, true }

// OpenGroup returns "".
func (*Ledger) OpenGroup() string { return "" }

// OpenTree returns nil.
func (*Ledger) OpenTree() []model.Group { return nil }

// Lagging reports false.
func (*Ledger) Lagging() bool { return false }

// Count counts nothing.
func (*Ledger) Count(*condition.Counts) {}

// MayBeParked reports whether the queue last listed a pod as parked or, with no listing, counted any pod as parked.
func (l *Ledger) MayBeParked(name string) bool {
	if l.listed {
		return slices.ContainsFunc(l.seen.Listing.Of(name), func(m target.Member) bool { return !awake.Has(m.Place) })
	}
	return slices.ContainsFunc(l.seen.Pending, func(r target.Reading) bool { return !awake.Has(r.Pool) && r.Value > 0 })
}
