package kinds

import (
	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// The steps that an adapter defines. Their forms say how often they are drawn, and how they are simplified and fuzzed.
func init() {
	describe(Kind{
		Op: trace.Do, Subject: WholeQueue, Overlap: Alone, Needs: profile.Stepping,
		Call: callDo,
		Draw: Drawing{Concerns: anywhere, Fill: fillDo, Form: func(d *Draft) uint32 { return uint32(d.Variety) }},
	})
}

func callDo(c *caller.Caller, s trace.Step) caller.Call {
	words, _ := c.Own[c.Own.Find(s.Words)].Form.Match(s.Words)
	return func() error {
		applied, err := c.Queue.(target.Stepper).Do(words[0], words[1:])
		if err == nil && !applied {
			return caller.ErrIdle
		}
		return err
	}
}

// fillDo picks one of the stage's own steps by weight. Faults lie where steps meet,
// so its words tend to name the pod that it is drawn for, and what the last such step named.
func fillDo(d *Draft) {
	throw := d.IntN(d.Own.Weight())
	for throw >= d.Own[d.Variety].Weight {
		throw -= d.Own[d.Variety].Weight
		d.Variety++
	}
	f := d.Own[d.Variety].Form
	if !d.OneIn(3) {
		f = f.Narrow(append([]string{d.Pod.Name}, d.LastWords...))
	}
	d.Step.Words = f.Choose(d.IntN)
}
