package ops

import (
	"maps"
	"reflect"
	"slices"
	"unsafe"

	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/internal/observation"
)

// mostWatched bounds the memory of a long trace. Older pods get a last look, and are let go.
const mostWatched = 2000

// Given makes the pods that are passed to a queue, and watches that it leaves them as they are.
type Given struct {
	// shared turns all that off, for a queue that gets only the keys of the pods.
	shared  bool
	watched []observation.Change
	count   int
	changed *observation.Change
}

// Copy returns a pod to pass to the queue, which shares nothing with the suite's or with any other version.
// A version that was passed lately is the same object again, as it is from an informer.
func (g *Given) Copy(pod *v1.Pod) *v1.Pod {
	if g.shared {
		return pod
	}
	const lately = 16
	for _, pair := range g.watched[max(len(g.watched)-lately, 0):] {
		if pair.Before == pod {
			return pair.After
		}
	}
	if len(g.watched) == mostWatched {
		g.Inspect()
	}
	given := pod.DeepCopy()
	g.watched = append(g.watched, observation.Change{Before: pod, After: given})
	g.count++
	return given
}

// Inspect returns how many pods were given, and the first that was changed, or nil. The queue must be at rest.
func (g *Given) Inspect() (count int, changed *observation.Change) {
	for _, pair := range g.watched {
		if g.changed == nil && !untouched(pair.Before, pair.After) && !reflect.DeepEqual(pair.Before, pair.After) {
			g.changed = &observation.Change{Before: pair.Before, After: pair.After}
		}
	}
	g.watched = nil
	return g.count, g.changed
}

// untouched is a quick way to see that a copy still equals its pod, where reflection would take a seventh
// of a run. It compares the fields that [edit] fills with references, and then the bytes of all the rest.
func untouched(pod, given *v1.Pod) bool {
	rest := *given
	rest.Labels, rest.Annotations = pod.Labels, pod.Annotations
	rest.Spec.Priority, rest.Spec.Tolerations, rest.Spec.SchedulingGates = pod.Spec.Priority, pod.Spec.Tolerations, pod.Spec.SchedulingGates
	type bytes = [unsafe.Sizeof(rest)]byte
	return *(*bytes)(unsafe.Pointer(pod)) == *(*bytes)(unsafe.Pointer(&rest)) &&
		maps.Equal(pod.Labels, given.Labels) && maps.Equal(pod.Annotations, given.Annotations) && ptr.Equal(pod.Spec.Priority, given.Spec.Priority) &&
		slices.Equal(pod.Spec.Tolerations, given.Spec.Tolerations) && slices.Equal(pod.Spec.SchedulingGates, given.Spec.SchedulingGates)
}
