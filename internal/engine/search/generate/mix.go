package generate

import (
	"slices"

	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/profile"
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
	if w.Can.Has(profile.Auditing) {
		w.Pods, w.candidates, w.ops = 1, 1, w.weightedOps(func() int { return 1 }) // The model has nothing to steer by.
		return
	}
	w.Pods = kinds.Pick(w.Dice, 1, 2, 2, 2, 3, 3, 4, len(kinds.PodNames))
	w.Groups = kinds.Pick(w.Dice, 1, 1, len(kinds.GroupNames))
	// Nodes are most of what a whole scheduler adds to its queue.
	withoutNodes := 2
	if w.Can.Has(profile.Watch) {
		withoutNodes = 1
	}
	for _, subject := range []struct {
		capability profile.Capability
		leftOut    int // in this many traces of four
	}{
		{profile.Gates, 1},
		{profile.Nominees, withoutNodes},
		{profile.Binding, withoutNodes},
		{profile.Watch, 1},
		{profile.Groups, 1},
		{profile.Withdrawal, 2},
		{profile.Activation, 1},
		{profile.Stepping, 2},
		{profile.Stalling, 2},
		{profile.Composing, 1},
		{profile.Namespaces, 3},
		{profile.Profiles, 3},
	} {
		if w.Can.Has(subject.capability) && w.IntN(4) >= 4-subject.leftOut {
			w.Can &^= subject.capability
		}
	}
	w.chooseOwn()
	if w.Can.Has(profile.Groups) {
		w.Pods = max(w.Pods, 2)
	}
	if w.Can.Has(profile.Groups | profile.Composing) {
		w.Groups = len(kinds.GroupNames)
		if w.OneIn(16) {
			w.Composites[w.IntN(len(w.Composites))] = kinds.GroupNames[0] // They are of two kinds, so nothing forbids it.
		}
	}
	w.crowded = w.Pods > 1 && w.OneIn(2)
	w.ops = w.weightedOps(func() int { return kinds.Pick(w.Dice, 1, 1, 2) })
}

// chooseOwn keeps some traces to the target's neutral steps, since any other leaves only the invariants to check.
func (w *writer) chooseOwn() {
	disturbs := func(own profile.OwnStep) bool { return !own.Neutral }
	switch {
	case !w.Can.Has(profile.Stepping) || w.Can.Has(profile.Auditing) || !slices.ContainsFunc(w.Own, disturbs):
	case w.OneIn(4):
		w.Own = slices.DeleteFunc(w.Own, disturbs)
	default:
		w.Can &= profile.PolicyFree
	}
}

// weightedOps returns each kind of step that can be drawn, as many times as its weight and a factor say.
func (w *writer) weightedOps(factor func() int) []trace.Op {
	ops := make([]trace.Op, 0, 256)
	for _, op := range trace.Ops() {
		weight := w.Weight(op)
		if weight == kinds.Never || w.without.Has(op) || !w.takes(op) {
			continue
		}
		for range weight * factor() {
			ops = append(ops, op)
		}
	}
	return ops
}
