package generate

import (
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
	w.Pods = kinds.Pick(w.Dice, 1, 2, 2, 2, 3, 3, 4, len(kinds.PodNames))
	w.Groups = kinds.Pick(w.Dice, 1, 1, len(kinds.GroupNames))
	for _, subject := range []struct {
		capability profile.Capability
		leftOut    int // in this many traces of four
	}{
		{profile.Gates, 1},
		{profile.Nominees, 2},
		{profile.Binding, 2},
		{profile.Watch, 1},
		{profile.Groups, 1},
		{profile.Withdrawal, 2},
		{profile.Activation, 1},
	} {
		if w.IntN(4) >= 4-subject.leftOut {
			w.Can &^= subject.capability
		}
	}
	if w.Can.Has(profile.Groups) {
		w.Pods = max(w.Pods, 2)
	}
	w.crowded = w.Pods > 1 && w.OneIn(2)
	w.ops = make([]trace.Op, 0, 256)
	for _, op := range trace.Ops() {
		if kind := kinds.Of(op); kind.Draw.Weight != kinds.Never && w.Can.Has(kind.Needs) && !w.without.Has(op) {
			for range kind.Draw.Weight * kinds.Pick(w.Dice, 1, 1, 2) {
				w.ops = append(w.ops, op)
			}
		}
	}
}
