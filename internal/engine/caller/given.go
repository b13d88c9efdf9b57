package caller

import (
	"bytes"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/engine/observation"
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
		if g.changed == nil && !same(pair.Before, pair.After) {
			g.changed = &observation.Change{Before: pair.Before, After: pair.After}
		}
	}
	g.watched = nil
	return g.count, g.changed
}

// same compares two pods as an API server would be sent them, which is several times faster than by reflection.
func same(a, b *v1.Pod) bool {
	first, _ := a.Marshal() // A pod always encodes.
	second, _ := b.Marshal()
	return a.TypeMeta == b.TypeMeta && bytes.Equal(first, second)
}
