package model

import (
	"iter"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Places is a set of places.
type Places uint16

// AnyPool holds every place in which a pod counts as queued.
const AnyPool Places = 1<<trace.Active | 1<<trace.Backoff | 1<<trace.Unschedulable | 1<<trace.Gated | 1<<trace.Incomplete | 1<<trace.Pending

func only(place trace.Place) Places { return 1 << place }

// Has reports whether place is in the set.
func (s Places) Has(place trace.Place) bool { return s&only(place) != 0 }

func (s Places) all() iter.Seq[trace.Place] {
	return func(yield func(trace.Place) bool) {
		for place := range contract.NumPlaces {
			if s.Has(place) && !yield(place) {
				return
			}
		}
	}
}

func (s Places) String() string {
	var list []string
	for place := range s.all() {
		list = append(list, place.String())
	}
	return strings.Join(list, " or ")
}

// Pod is the model's view of one pod.
type Pod struct {
	Name, Group string
	Priority    int32
	// Places holds every place that the pod may be in, and Place is one of them.
	Places Places
	Place  trace.Place
	// Closed are the gates that would refuse the pod now.
	Closed trace.Plugins
	// Blame holds the gates that may be blamed for holding it.
	Blame trace.Plugins
	// Rejectors are the plugins that may be rejecting it.
	Rejectors trace.Plugins
	// Overdue says that the last move of the clock took the pod past its timeout.
	Overdue bool
	// Node is the one that it is assumed on or bound to, Nominated the one
	// reserved for it, and Published the one in its status.
	Node, Nominated, Published string
	// The next timer may move the pod from Earliest on, and must have by Latest. Both are zero if none runs.
	Earliest, Latest time.Duration

	// Record holds what a queue keeps about the pod besides its place.
	Record Record
}

// Pod returns the view of a pod, whose place is Gone if the queue does not know it.
func (m *Model) Pod(name string) Pod {
	if p := m.byName[name]; p != nil {
		return m.view(p)
	}
	return Pod{Name: name, Places: only(trace.Gone)}
}

// Pods yields the pods that the queue knows, oldest first.
func (m *Model) Pods() iter.Seq[Pod] {
	return func(yield func(Pod) bool) {
		for _, p := range m.pods {
			if !yield(m.view(p)) {
				return
			}
		}
	}
}

// AppendPods appends the pods that the queue knows, oldest first. It saves the allocations of [Model.Pods].
func (m *Model) AppendPods(pods []Pod) []Pod {
	for _, p := range m.pods {
		pods = append(pods, m.view(p))
	}
	return pods
}

func (m *Model) view(p *pod) Pod {
	v := Pod{
		Name: p.name, Group: p.group, Priority: p.priority, Place: p.place(), Closed: m.closedFor(p), Overdue: m.overdue(p),
		Node: p.onNode(), Nominated: p.nominatedTo, Published: p.published, Record: p.record(),
	}
	for _, s := range p.states {
		v.Places |= only(s.place)
		v.Blame |= s.blame
		v.Rejectors |= s.rejectors
		if s.place == trace.Backoff {
			v.widen(s.due, s.due+backoffSlack)
		} else if m.awaitsTimeout(s) {
			v.widen(s.timeout.from, s.timeout.until)
		}
	}
	return v
}

// widen makes the time in which the pod's timer may fire cover another.
func (v *Pod) widen(from, until time.Duration) {
	if v.Latest == 0 || from < v.Earliest {
		v.Earliest = from
	}
	v.Latest = max(v.Latest, until)
}

// See tells the model where a pod is and, unless blame is empty, which gate
// holds it. It reports whether that was possible; if not, nothing changes.
func (m *Model) See(name string, place trace.Place, blame trace.Plugins) bool {
	if p := m.byName[name]; p != nil {
		return p.see(place, blame)
	}
	return place == trace.Gone
}

func (p *pod) see(place trace.Place, blame trace.Plugins) bool {
	differs := func(s state) bool { return s.place != place || blame != 0 && s.blame != blame }
	if p.states.every(differs) {
		return false
	}
	if p.states.some(differs) {
		p.states.strike(differs)
	}
	return true
}

// Attempts returns the pod's name for each open attempt, oldest first.
func (m *Model) Attempts() []string {
	list := make([]string, len(m.attempts))
	for i, a := range m.attempts {
		list[i] = a.name
	}
	return list
}

// OpenGroup returns the root whose attempt is open, or "".
func (m *Model) OpenGroup() string { return m.groups.open.name }

// Popping reports whether a pop has started and not returned.
func (m *Model) Popping() bool { return m.popper != idle }

// Lagging reports whether the pod watch is held back.
func (m *Model) Lagging() bool { return m.cluster.lagging }
