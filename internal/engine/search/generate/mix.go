package generate

import (
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/trace"
)

var (
	podNames   = [...]string{"a", "b", "c", "d", "e", "f"}
	groupNames = [...]string{"g", "h"}
	nodeNames  = [...]string{"n1", "n2"}
)

// weights is how often each step is proposed. Those that do not apply are proposed in vain.
var weights = [...]int{
	trace.Add: 10, trace.Update: 6, trace.Delete: 2, trace.Withdraw: 1,
	trace.Gate: 2, trace.Ungate: 4,
	trace.Pop: 12, trace.Fail: 16, trace.Done: 2,
	trace.Event: 5, trace.Activate: 3, trace.Advance: 5,
	trace.Nominate: 3, trace.Assume: 12, trace.Bind: 10, trace.Restart: 1, trace.Lag: 3, trace.CatchUp: 2,
	trace.AddGroup: 10, trace.DeleteGroup: 1, trace.EndGroup: 8,
}

// mix is the character of one trace. Leaving whole subjects out of most
// traces lets the rest go deep, and keeps a loud fault from ending them all.
type mix struct {
	pods, groups int
	// crowded says that pods tend to take the same steps together.
	crowded bool
	// ops holds each step as many times as its weight.
	ops []trace.Op
}

func (w *writer) chooseMix() {
	w.pods = pick(w.dice, 1, 2, 2, 2, 3, 3, 4, len(podNames))
	w.groups = pick(w.dice, 1, 1, len(groupNames))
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
			w.can &^= subject.capability
		}
	}
	if w.can.Has(profile.Groups) {
		w.pods = max(w.pods, 2)
	}
	w.crowded = w.pods > 1 && w.oneIn(2)
	w.ops = make([]trace.Op, 0, 256)
	for op, weight := range weights {
		step := trace.Step{Op: trace.Op(op)}
		if !w.can.Has(profile.Needs(&step)) {
			continue
		}
		for range weight * pick(w.dice, 1, 1, 2) {
			w.ops = append(w.ops, step.Op)
		}
	}
}
