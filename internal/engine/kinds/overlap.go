package kinds

import "github.com/queueconform/queueconform/trace"

// Overlap says which other steps a real scheduler could take at the same time.
type Overlap uint8

// The overlaps.
const (
	// Alone is for a step that nothing runs beside.
	Alone Overlap = iota + 1
	// InOrder is for one that takes its turn with the others about its pod. A
	// step about no pod takes its turn with those of its kind and group.
	InOrder
	// BesideRequeue is InOrder for a write that an informer delivers, which can also land while its pod is handed back.
	BesideRequeue
	// Freely is for one that comes from outside, at any moment.
	Freely
)

// CanOverlap reports whether a real scheduler could take two steps at once. Unless
// onOnePod is set, no two may be about one pod, besides events and activations.
func CanOverlap(a, b trace.Step, onOnePod bool) bool {
	switch first, second := Of(a.Op).Overlap, Of(b.Op).Overlap; {
	case first == Alone || second == Alone:
		return false
	case first == Freely || second == Freely:
		return true
	case a.Pod != "" || b.Pod != "":
		return a.Pod != b.Pod || onOnePod && (Crosses(a, b) || Crosses(b, a))
	default:
		return a.Op != b.Op || a.Group != b.Group
	}
}

// Crosses reports whether one step writes the pod that another hands back.
func Crosses(write, requeue trace.Step) bool {
	return write.Pod == requeue.Pod && Of(write.Op).Overlap == BesideRequeue && Requeues(requeue)
}
