package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The do step, which runs a custom step. The adapter's declarations decide how custom steps are drawn, simplified and fuzzed.
func init() {
	register(Spec{
		Op: trace.Do, Subject: WholeQueue, Overlap: Alone, Needs: capability.CustomStepping,
		Call: callDo,
		Draw: Drawing{Fill: fillDo},
	})
}

func callDo(c *Caller, s trace.Step) Call {
	words := c.Custom.Fill(s.Words)
	return func() error {
		applied, err := c.Queue.(target.Stepper).Do(words[0], words[1:])
		if err == nil && !applied {
			return ErrIdle
		}
		return err
	}
}

// fillDo picks a custom step by weight. Bugs tend to show when steps act on the same objects, so it usually picks words that name
// the draft's pod, or that the previous custom step used.
func fillDo(d *Draft) {
	chosen, roll := 0, d.IntN(d.Custom.Weight())
	for ; roll >= d.Custom[chosen].Weight; chosen++ {
		roll -= d.Custom[chosen].Weight
	}
	f := d.Custom[chosen].Form
	if !d.OneIn(3) {
		f = f.Narrow(append([]string{d.Pod.Name}, d.LastWords...))
	}
	d.Step.Words, d.Then = f.Choose(d.IntN), d.Custom[chosen].Then
}
