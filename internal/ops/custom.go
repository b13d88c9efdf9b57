package ops

import (
	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that an adapter defines. Their forms say how often they are drawn, and how they are simplified and fuzzed.
func init() {
	describe(Spec{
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

// fillDo picks one of the stage's own steps by weight. Faults lie where steps meet,
// so its words tend to name the pod that it is drawn for, and what the last such step named.
func fillDo(d *Draft) {
	chosen, throw := 0, d.IntN(d.Custom.Weight())
	for ; throw >= d.Custom[chosen].Weight; chosen++ {
		throw -= d.Custom[chosen].Weight
	}
	f := d.Custom[chosen].Form
	if !d.OneIn(3) {
		f = f.Narrow(append([]string{d.Pod.Name}, d.LastWords...))
	}
	d.Step.Words = f.Choose(d.IntN)
}
