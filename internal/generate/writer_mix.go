package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// mix holds the random preferences of one trace.
type mix struct {
	// lockstep is true if the pods tend to take the same step one after another.
	lockstep bool
	// ops holds each type of step as many times as its weight, so that a uniform pick from it is weighted.
	ops []trace.Op
}

// chooseMix leaves some capabilities out of the trace. That tests the rest more deeply, and no frequent bug can end every trace.
func (w *writer) chooseMix() {
	if w.info.System != nil {
		w.Pods, w.ops = 1, w.weightedOps(func() int { return 1 }) // A whole system's pods are named by its custom steps.
		return
	}
	w.Pods = ops.Pick(w.Dice, 1, 2, 2, 2, 3, 3, 4, len(ops.PodNames))
	w.Groups = ops.Pick(w.Dice, 1, 1, len(ops.GroupNames))
	// Nominations and bindings are most of what a whole scheduler adds to its queue, so leave them out less often there.
	withoutNodes := 2
	if w.Can.Has(capability.Watch) {
		withoutNodes = 1
	}
	for _, subject := range []struct {
		capability capability.Set
		leftOut    int // In how many traces out of four the capability is left out.
	}{
		{capability.Gates, 1},
		{capability.Nominees, withoutNodes},
		{capability.Binding, withoutNodes},
		{capability.Watch, 1},
		{capability.Groups, 1},
		{capability.Withdrawal, 2},
		{capability.Activation, 1},
		{capability.CustomStepping, 2},
		{capability.Stalling, 2},
		{capability.Composing, 1},
		{capability.Namespaces, 3},
		{capability.Profiles, 3},
	} {
		if w.Can.Has(subject.capability) && w.IntN(4) >= 4-subject.leftOut {
			w.Can &^= subject.capability
		}
	}
	w.limitCustomSteps()
	if w.Can.Has(capability.Groups) {
		w.Pods = max(w.Pods, 2)
	}
	if w.Can.Has(capability.Groups | capability.Composing) {
		w.Groups = len(ops.GroupNames)
		if w.OneIn(16) {
			w.Composites[w.IntN(len(w.Composites))] = ops.GroupNames[0] // A PodGroup and a CompositePodGroup may share a name.
		}
	}
	w.lockstep = w.Pods > 1 && w.OneIn(2)
	w.ops = w.weightedOps(func() int { return ops.Pick(w.Dice, 1, 1, 2) })
}

// limitCustomSteps allows only neutral custom steps in some traces, because any other custom step limits checking to the invariants.
func (w *writer) limitCustomSteps() {
	movesPods := func(custom capability.CustomStep) bool { return !custom.Neutral }
	switch {
	case !w.Can.Has(capability.CustomStepping) || w.info.System != nil || !slices.ContainsFunc(w.Custom, movesPods):
	case w.OneIn(4):
		w.Custom = slices.DeleteFunc(w.Custom, movesPods)
	default:
		w.Can &= capability.UnderInvariants
	}
}

// weightedOps returns each type of step that can be drawn, repeated weight * factor() times.
func (w *writer) weightedOps(factor func() int) []trace.Op {
	weighted := make([]trace.Op, 0, 256)
	for _, op := range trace.Ops() {
		weight := w.Weight(op)
		if weight == ops.Never || w.without.Has(op) || !w.info.Takes(op) {
			continue
		}
		for range weight * factor() {
			weighted = append(weighted, op)
		}
	}
	return weighted
}
