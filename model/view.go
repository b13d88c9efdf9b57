package model

import (
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Places is a set of places.
type Places uint16

// AnyPool is the set of all pools.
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

// Pod is what the model knows about one pod.
type Pod struct {
	Name, Group string
	Priority    int32
	// Places holds every place that the pod may be in, and Place is one of them.
	Places Places
	Place  trace.Place
	// Closed holds the gates that would refuse the pod now.
	Closed trace.Plugins
	// Blame holds the gates that may be the pod's gating plugin.
	Blame trace.Plugins
	// Rejectors holds the plugins that may count as having rejected or gated the pod.
	Rejectors trace.Plugins
	// Overdue says that the latest Advance passed the time by which the timeout had to wake the pod.
	Overdue bool
	// Node is the node that the pod is assumed on or bound to.
	// Nominated is its nominated node in the queue, and Published is its status.nominatedNodeName.
	Node, Nominated, Published string
	// The pod's backoff or timeout may end from Earliest on, and must end by Latest. Both are zero if no timer is running.
	Earliest, Latest time.Duration

	Record Record
}

// Pod returns what the model knows about a pod. Its place is Gone if the queue does not know the pod.
func (m *Model) Pod(name string) (v Pod) {
	if p := m.byName[name]; p != nil {
		m.describe(p, &v)
		return v
	}
	return Pod{Name: name, Places: only(trace.Gone)}
}

// Pods yields the pods that the queue knows, oldest first.
func (m *Model) Pods() iter.Seq[Pod] {
	return func(yield func(Pod) bool) {
		for _, p := range m.pods {
			var v Pod
			if m.describe(p, &v); !yield(v) {
				return
			}
		}
	}
}

// AppendPods appends the pods that the queue knows, oldest first. It saves the allocations of [Model.Pods].
func (m *Model) AppendPods(pods []Pod) []Pod {
	pods = slices.Grow(pods, len(m.pods))
	for _, p := range m.pods {
		pods = append(pods, Pod{})
		m.describe(p, &pods[len(pods)-1])
	}
	return pods
}

// describe writes what the model knows about p into v, which must be zero. Returning a Pod would copy a large struct at every step.
func (m *Model) describe(p *pod, v *Pod) {
	v.Name, v.Group, v.Priority, v.Place, v.Closed, v.Overdue = p.name, p.group, p.priority, p.place(), m.closedFor(p), m.overdue(p)
	v.Node, v.Nominated, v.Published, v.Record = p.onNode(), p.nominatedTo, p.nominatedNodeName, p.record()
	for i := range p.states {
		s := &p.states[i]
		v.Places |= only(s.place)
		v.Blame |= s.gatingPlugin
		v.Rejectors |= s.rejectors
		if s.place == trace.Backoff {
			v.widen(s.backoffEnd, s.backoffEnd+backoffSlack)
		} else if m.awaitsTimeout(*s) {
			v.widen(s.timeout.from, s.timeout.until)
		}
	}
}

// widen extends the period from Earliest to Latest so that it includes the given period.
func (v *Pod) widen(from, until time.Duration) {
	if v.Latest == 0 || from < v.Earliest {
		v.Earliest = from
	}
	v.Latest = max(v.Latest, until)
}

// See tells the model where the real queue has a pod and, if gatingPlugin is not empty, which gate holds it back.
// It reports whether that was possible. If so, the model drops the pod's other states, and otherwise it changes nothing.
func (m *Model) See(name string, place trace.Place, gatingPlugin trace.Plugins) bool {
	if p := m.byName[name]; p != nil {
		return p.see(place, gatingPlugin)
	}
	return place == trace.Gone
}

func (p *pod) see(place trace.Place, gatingPlugin trace.Plugins) bool {
	differs := func(s state) bool { return s.place != place || gatingPlugin != 0 && s.gatingPlugin != gatingPlugin }
	if p.states.every(differs) {
		return false
	}
	if p.states.some(differs) {
		p.states.ruleOut(differs)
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

// OpenGroup returns the name of the root group whose attempt is open, or "".
func (m *Model) OpenGroup() string { return m.groups.open.name }

// Popping reports whether a pop has started and not returned.
func (m *Model) Popping() bool { return m.popper != idle }

// Lagging reports whether the pod watch is held back.
func (m *Model) Lagging() bool { return m.cluster.lagging }
