package impl

import (
	"fmt"
	"iter"
	"math/bits"

	v1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Plugin is what the queue needs to know of a scheduler plugin.
type Plugin struct {
	Name string
	// PreEnqueue reports whether a pod may be queued. An error counts as false. It is nil for a plugin that is not a gate.
	PreEnqueue func(*v1.Pod) (bool, error)
	// Hints holds a hint for each type of event that the plugin registers for.
	Hints map[EventKind]Hint
	// PreHint, if set, returns the only pods that this plugin's hint could wake on a cluster event. Nil or an error means any pod.
	PreHint func(Event) (only []types.NamespacedName, err error)
	// Profile is the spec.schedulerName of the pods that the plugin applies to. If it is empty, the plugin applies to all pods.
	Profile string
}

// clashes reports whether two plugins have the same name and could apply to the same pod.
func (p Plugin) clashes(other Plugin) bool {
	return p.Name == other.Name && (p.Profile == other.Profile || p.Profile == "" || other.Profile == "")
}

// Hint reports whether a change to an object should wake a pod that the plugin rejected. An error counts as true.
type Hint func(pod *v1.Pod, changed metav1.Object) (bool, error)

// EventKind names a type of event. Callers choose the names of cluster events.
type EventKind string

// The events that the queue derives from an update of a pod. They apply only to the updated pod.
const (
	PodLabelChanged      EventKind = "PodLabelChanged"
	PodTolerationChanged EventKind = "PodTolerationChanged"
	PodGatesRemoved      EventKind = "PodGatesRemoved"
)

// NodeFreed is the event that the queue raises when a pod leaves a node or loses its nomination.
// Its Object is that pod's ObjectMeta.
const NodeFreed EventKind = "NodeFreed"

// Event is a change to an object.
type Event struct {
	Kind   EventKind
	Object metav1.Object
}

const maxPlugins = 64

// pluginSet is a bit set of indexes into Options.Plugins.
type pluginSet uint64

func (s pluginSet) all() iter.Seq[int] {
	return func(yield func(int) bool) {
		for rest := uint64(s); rest != 0 && yield(bits.TrailingZeros64(rest)); {
			rest &= rest - 1
		}
	}
}

func (q *Queue) pluginsThat(match func(*Plugin) bool) (set pluginSet) {
	for i := range q.opts.Plugins {
		if match(&q.opts.Plugins[i]) {
			set |= 1 << i
		}
	}
	return set
}

// pluginsNamed returns the plugins with the given names, in all profiles.
func (q *Queue) pluginsNamed(names []string) (set pluginSet, err error) {
	for _, name := range names {
		named := q.pluginsThat(func(p *Plugin) bool { return p.Name == name })
		if named == 0 {
			return 0, fmt.Errorf("no plugin is named %q", name)
		}
		set |= named
	}
	return set, nil
}

func (q *Queue) pluginsOf(object *v1.Pod) pluginSet {
	return q.pluginsThat(func(p *Plugin) bool { return p.Profile == "" || p.Profile == object.Spec.SchedulerName })
}

// preHint returns the pods that a plugin's PreHint limits an event to, or nil if the event could wake any pod.
func (q *Queue) preHint(plugin int, event Event) []types.NamespacedName {
	if q.opts.Plugins[plugin].PreHint == nil {
		return nil
	}
	only, err := q.opts.Plugins[plugin].PreHint(event)
	q.countCall(plugin, "PreHint", only == nil, err)
	if err != nil {
		return nil
	}
	return only
}

// passesGates runs the gates for every pod of an entry.
func (q *Queue) passesGates(e *entry) bool {
	e.gate = 0
	for _, p := range e.pods {
		// Run the gate that last refused the pod first, because it is the most likely to be closed.
		if p.gate = q.closedGate(p, p.gate); p.gate == 0 {
			p.gate = q.closedGate(p, q.gates)
		}
		if p.gate != 0 {
			p.rejectors |= p.gate
			e.gate = p.gate
		}
	}
	return e.gate == 0
}

func (q *Queue) closedGate(p *pod, among pluginSet) pluginSet {
	for i := range (among & p.plugins).all() {
		open, err := q.opts.Plugins[i].PreEnqueue(p.object)
		q.countCall(i, "PreEnqueue", open, err)
		if !open || err != nil {
			return 1 << i
		}
	}
	return 0
}

// urge says whether an event wakes a pod, and whether the pod skips backoff. It is kube-scheduler's queueingStrategy.
type urge uint8

const (
	stay urge = iota
	afterBackoff
	atOnce
)

// urgeOf asks the hints of the plugins that rejected p about an event, and returns the strongest answer.
func (q *Queue) urgeOf(p *pod, event Event) (u urge) {
	for i := range (p.rejectors & q.registered[event.Kind]).all() {
		wake, err := q.opts.Plugins[i].Hints[event.Kind](p.object, event.Object)
		q.countCall(i, "Hint", wake, err)
		if !wake && err == nil {
			continue
		}
		if p.urgent&(1<<i) != 0 {
			return atOnce
		}
		u = afterBackoff
	}
	return u
}
