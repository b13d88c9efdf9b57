package ops

import (
	"maps"
	"reflect"
	"slices"
	"unsafe"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/observation"
)

// maxWatched bounds the memory that a long trace uses. At this limit the watched pods are checked and then forgotten.
const maxWatched = 2000

// PodCopies makes the pod copies that are passed to a queue, and detects whether the queue modifies them.
type PodCopies struct {
	// shared turns off the copying and the checks. It is for a queue of keys, which never keeps a pod object.
	shared  bool
	watched []observation.Change
	count   int
	changed *observation.Change
}

// copy returns a deep copy of a pod, to pass to the queue.
// For a recently copied version it returns the same copy, as an informer would.
func (g *PodCopies) copy(pod *v1.Pod) *v1.Pod {
	if g.shared {
		return pod
	}
	const recent = 16
	for _, pair := range g.watched[max(len(g.watched)-recent, 0):] {
		if pair.Before == pod {
			return pair.After
		}
	}
	if len(g.watched) == maxWatched {
		g.Inspect()
	}
	given := pod.DeepCopy()
	g.watched = append(g.watched, observation.Change{Before: pod, After: given})
	g.count++
	return given
}

// Inspect returns the number of copies made, and the first copy that the queue modified, or nil. The queue must be at rest.
func (g *PodCopies) Inspect() (count int, changed *observation.Change) {
	for _, pair := range g.watched {
		if g.changed == nil && !untouched(pair.Before, pair.After) && !reflect.DeepEqual(pair.Before, pair.After) {
			g.changed = &observation.Change{Before: pair.Before, After: pair.After}
		}
	}
	g.watched = nil
	return g.count, g.changed
}

// untouched is a fast test that a copy still equals its pod; reflect.DeepEqual alone would take a seventh of a run's time.
// It compares the maps, slices and pointers that the suite sets by value, and the rest of the struct byte by byte.
func untouched(pod, given *v1.Pod) bool {
	rest := *given
	rest.Labels, rest.Annotations = pod.Labels, pod.Annotations
	rest.Spec.Priority, rest.Spec.Tolerations, rest.Spec.SchedulingGates = pod.Spec.Priority, pod.Spec.Tolerations, pod.Spec.SchedulingGates
	type bytes = [unsafe.Sizeof(rest)]byte
	return *(*bytes)(unsafe.Pointer(pod)) == *(*bytes)(unsafe.Pointer(&rest)) &&
		maps.Equal(pod.Labels, given.Labels) && maps.Equal(pod.Annotations, given.Annotations) && pod.Spec.Priority != nil && *pod.Spec.Priority == *given.Spec.Priority &&
		slices.Equal(pod.Spec.Tolerations, given.Spec.Tolerations) && slices.Equal(pod.Spec.SchedulingGates, given.Spec.SchedulingGates)
}
