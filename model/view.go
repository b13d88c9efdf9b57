package model

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Places is a set of places.
type Places uint16

// Has reports whether place is in the set.
func (s Places) Has(place trace.Place) bool { return s&(1<<place) != 0 }

func (s Places) String() string {
	var list []string
	for place := range trace.Bound + 1 {
		if s.Has(place) {
			list = append(list, place.String())
		}
	}
	return strings.Join(list, " or ")
}

// Pod is the model's view of one pod.
type Pod struct {
	Name, Group string
	// Places holds every place that the pod may be in, and Place is one of them.
	Places Places
	Place  trace.Place
	// Closed are the gates that would refuse the pod now.
	Closed trace.Plugins
	// Blame holds the gates that may be blamed for holding it.
	Blame trace.Plugins
	// Rejectors are the plugins that may be rejecting it.
	Rejectors trace.Plugins
	// Heard are the plugins that the events of its open attempt would wake it for.
	Heard trace.Plugins
	// Overdue says that the last move of the clock took the pod past its timeout.
	Overdue bool
	// Node is the one that it is assumed on or bound to, Nominated the one
	// reserved for it, and Published the one in its status.
	Node, Nominated, Published string
	// The next timer may move the pod from Earliest on, and must have by Latest. Both are zero if none runs.
	Earliest, Latest time.Duration
}

// Pod returns the view of a pod, whose place is Gone if the queue does not know it.
func (m *Model) Pod(name string) Pod {
	if p := m.byName[name]; p != nil {
		return m.view(p)
	}
	return Pod{Name: name, Places: 1 << trace.Gone}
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

func (m *Model) view(p *pod) Pod {
	v := Pod{
		Name: p.name, Group: p.group, Place: p.place(), Closed: m.closedGates(p), Overdue: p.overdue,
		Node: p.onNode(), Nominated: p.nominatedTo, Published: p.published,
	}
	for _, s := range p.states {
		v.Places |= 1 << s.place
		v.Blame |= s.blame
		v.Rejectors |= s.rejectors
		v.Heard |= s.news.heard
		if s.place == trace.Backoff {
			v.Earliest, v.Latest = s.due, max(v.Latest, s.due+backoffSlack)
		} else if s.place.Parked() && !m.traits.NoTimeout {
			v.Earliest, v.Latest = m.timeout(s), max(v.Latest, s.deadline)
		}
	}
	return v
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
	p.states = slices.DeleteFunc(p.states, differs)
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

// OpenGroup returns the group whose attempt is open, or "".
func (m *Model) OpenGroup() string { return m.groups.open }

// Popping reports whether a pop has started and not returned.
func (m *Model) Popping() bool { return m.popper != idle }

// Lagging reports whether the pod watch is held back.
func (m *Model) Lagging() bool { return m.cluster.lagging }
