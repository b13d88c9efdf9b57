package ops

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/trace"
)

// Overlap says which other steps a real scheduler could run at the same time as a given type of step.
type Overlap uint8

// The values of Overlap, from the most restrictive to the least.
const (
	// Alone means that the step never runs at the same time as another step.
	Alone Overlap = iota + 1
	// InOrder means that the step never overlaps another step about its pod. If it has no pod, it never overlaps a step of the same
	// type about the same group.
	InOrder
	// BesideRequeue is like InOrder, but for an informer's write, which may also arrive while its pod is being handed back.
	BesideRequeue
	// Freely means that the step can happen at any moment, as a cluster event can.
	Freely
)

// CanJoin reports whether a real scheduler could run a step at the same time as all the steps of a batch.
func CanJoin(batch []trace.Step, step trace.Step, can capability.Set) bool {
	all := append(slices.Clip(batch), step)
	// Close ends the open attempts. After that a whole scheduler accepts no results, and a queue treats an updated pod as new.
	closes := slices.ContainsFunc(all, func(s trace.Step) bool { return s.Op == trace.Close })
	if closes && (can.Has(capability.Watch) || WritesRequeuedPod(all)) {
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
		// Writes to one group never overlap, because one informer delivers them. The scheduling loop may end the attempt meanwhile.
		writes := a.Group != "" && a.Op != trace.EndGroup && b.Op != trace.EndGroup
		return a.Group != b.Group || a.Op != b.Op && !writes
	}
}

// activatesAmongOthers reports whether s activates several pods, including pod.
// If that pod were deleted first, the step would not apply to any of its pods.
func activatesAmongOthers(s trace.Step, pod string) bool {
	return s.Op == trace.Activate && len(s.Others) > 0 && (s.Pod == pod || slices.Contains(s.Others, pod))
}

// WritesRequeuedPod reports whether one of the steps updates, deletes or withdraws a pod that another of the steps hands back.
func WritesRequeuedPod(steps []trace.Step) bool {
	return slices.ContainsFunc(steps, func(write trace.Step) bool {
		return slices.ContainsFunc(steps, func(requeue trace.Step) bool { return crosses(write, requeue) })
	})
}

func crosses(write, requeue trace.Step) bool {
	return write.Pod == requeue.Pod && Of(write.Op).Overlap == BesideRequeue && Requeues(requeue)
}

func canCross(write, requeue trace.Step, can capability.Set) bool {
	// An update could restore the nominated node that a failed binding clears. Only a target with a watch would see it cleared again.
	needsWatch := write.Op == trace.Update && requeue.Op == trace.Bind
	return crosses(write, requeue) && !interruptsNomination(write, requeue) && can.Has(capability.LateFailures) && (!needsWatch || can.Has(capability.Watch))
}

// interruptsNomination reports whether an update could land between the two calls of a failure that also nominates a node.
// The result would match no order of the two steps.
func interruptsNomination(write, fail trace.Step) bool {
	return write.Op == trace.Update && write.Pod == fail.Pod && fail.Nominates
}

// CanFollow reports whether step is a fail that can follow a batch's final pop while the batch's other steps are still running.
func CanFollow(batch []trace.Step, step trace.Step, can capability.Set) bool {
	interferes := func(s trace.Step) bool {
		return s.Op == trace.Close || interruptsNomination(s, step) || s.Pod == step.Pod && slices.Contains([]trace.Op{trace.Delete, trace.Withdraw, trace.Done}, s.Op)
	}
	return step.Op == trace.Fail && len(batch) > 1 && batch[len(batch)-1].Op == trace.Pop &&
		can.Has(capability.LateFailures|capability.Objects) && !slices.ContainsFunc(batch, interferes)
}
