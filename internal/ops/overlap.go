package ops

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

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

// CanJoin reports whether the callers of a target with some capabilities could take a step at once with some others.
func CanJoin(batch []trace.Step, step trace.Step, can capability.Set) bool {
	all := append(slices.Clip(batch), step)
	// Closing ends the attempts: a whole scheduler then takes no verdict, and a queue takes a write for a new pod.
	closes := slices.ContainsFunc(all, func(s trace.Step) bool { return s.Op == trace.Close })
	if closes && (can.Has(capability.Watch) || Crossed(all)) {
		return false
	}
	return !slices.ContainsFunc(batch, func(other trace.Step) bool { return !canOverlap(other, step, can) })
}

func canOverlap(a, b trace.Step, can capability.Set) bool {
	switch first, second := Of(a.Op).Overlap, Of(b.Op).Overlap; {
	case first == Alone || second == Alone:
		return false
	case activatesAmongOthers(a, b.Pod) || activatesAmongOthers(b, a.Pod):
		return false
	case first == Freely || second == Freely:
		return true
	case a.Pod != "" || b.Pod != "":
		return a.Pod != b.Pod || canCross(a, b, can) || canCross(b, a, can)
	default:
		// One informer delivers the writes to a group, and the scheduling loop ends its attempt.
		writes := a.Group != "" && a.Op != trace.EndGroup && b.Op != trace.EndGroup
		return a.Group != b.Group || a.Op != b.Op && !writes
	}
}

// activatesAmongOthers is for a step that would no longer apply to any of its pods if that one were gone.
func activatesAmongOthers(s trace.Step, pod string) bool {
	return s.Op == trace.Activate && len(s.Others) > 0 && (s.Pod == pod || slices.Contains(s.Others, pod))
}

// Crossed reports whether one of some steps writes the pod that another hands back.
func Crossed(steps []trace.Step) bool {
	return slices.ContainsFunc(steps, func(write trace.Step) bool {
		return slices.ContainsFunc(steps, func(requeue trace.Step) bool { return crosses(write, requeue) })
	})
}

func crosses(write, requeue trace.Step) bool {
	return write.Pod == requeue.Pod && Of(write.Op).Overlap == BesideRequeue && Requeues(requeue)
}

func canCross(write, requeue trace.Step, can capability.Set) bool {
	// An update would bring back the node that a failed binding clears, and only a watch then delivers the clearing.
	needsWatch := write.Op == trace.Update && requeue.Op == trace.Bind
	return crosses(write, requeue) && !splits(write, requeue) && can.Has(capability.OnePodAtOnce) && (!needsWatch || can.Has(capability.Watch))
}

// splits reports whether an update could land between the two calls of a failure that nominates, which no order of steps would explain.
func splits(write, fail trace.Step) bool {
	return write.Op == trace.Update && write.Pod == fail.Pod && fail.Nominates
}

// CanFollow reports whether a failure can follow the pop that ends a batch, while the other steps still run.
func CanFollow(batch []trace.Step, step trace.Step, can capability.Set) bool {
	interferes := func(s trace.Step) bool {
		return s.Op == trace.Close || splits(s, step) || s.Pod == step.Pod && slices.Contains([]trace.Op{trace.Delete, trace.Withdraw, trace.Done}, s.Op)
	}
	return step.Op == trace.Fail && len(batch) > 1 && batch[len(batch)-1].Op == trace.Pop &&
		can.Has(capability.OnePodAtOnce|capability.Objects) && !slices.ContainsFunc(batch, interferes)
}
