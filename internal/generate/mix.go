package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// mix is the character of one trace. Leaving whole subjects out of most
// traces lets the rest go deep, and keeps a loud fault from ending them all.
type mix struct {
	// crowded says that pods tend to take the same steps together.
	crowded bool
	// ops holds each step as many times as its weight.
	ops []trace.Op
}

func (w *writer) chooseMix() {
	if w.info.System != nil {
		w.Pods, w.ops = 1, w.weightedOps(func() int { return 1 }) // Its own steps name its pods.
		return
	}
	w.Pods = ops.Pick(w.Dice, 1, 2, 2, 2, 3, 3, 4, len(ops.PodNames))
	w.Groups = ops.Pick(w.Dice, 1, 1, len(ops.GroupNames))
	// Nodes are most of what a whole scheduler adds to its queue.
	withoutNodes := 2
	if w.Can.Has(capability.Watch) {
		withoutNodes = 1
	}
	for _, subject := range []struct {
		capability capability.Set
		leftOut    int // in this many traces of four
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
	w.chooseOwn()
	if w.Can.Has(capability.Groups) {
		w.Pods = max(w.Pods, 2)
	}
	if w.Can.Has(capability.Groups | capability.Composing) {
		w.Groups = len(ops.GroupNames)
		if w.OneIn(16) {
			w.Composites[w.IntN(len(w.Composites))] = ops.GroupNames[0] // They are of two kinds, so nothing forbids it.
		}
	}
	w.crowded = w.Pods > 1 && w.OneIn(2)
	w.ops = w.weightedOps(func() int { return ops.Pick(w.Dice, 1, 1, 2) })
}

// chooseOwn keeps some traces to the target's neutral steps, since any other leaves only the invariants to check.
func (w *writer) chooseOwn() {
	disturbs := func(own capability.CustomStep) bool { return !own.Neutral }
	switch {
	case !w.Can.Has(capability.CustomStepping) || w.info.System != nil || !slices.ContainsFunc(w.Custom, disturbs):
	case w.OneIn(4):
		w.Custom = slices.DeleteFunc(w.Custom, disturbs)
	default:
		w.Can &= capability.PolicyFree
	}
}

// weightedOps returns each kind of step that can be drawn, as many times as its weight and a factor say.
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
