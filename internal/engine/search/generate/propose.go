package generate

import (
	"time"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// candidate is a step that could come next.
type candidate struct {
	step trace.Step
	// focus is the index of the pod that the step names or, if it names none, was chosen for.
	focus int
	// variety tells apart the forms of a step that its fields do not.
	variety uint32
}

// propose draws a step that applies and is acceptable. An advance always is, so it ends.
func (w *writer) propose(acceptable func(*trace.Step) bool) (candidate, model.Pod) {
	for {
		c := candidate{step: trace.Step{Op: pick(w.dice, w.ops...)}, focus: w.IntN(w.pods)}
		if pod, ok := w.complete(&c); ok && acceptable(&c.step) {
			return c, pod
		}
	}
}

// complete draws the rest of a candidate, and reports whether the step applies and the target can take it.
func (w *writer) complete(c *candidate) (pod model.Pod, ok bool) {
	if w.address(&c.step, podNames[c.focus]); !w.model.Applies(c.step) {
		return pod, false
	}
	pod = w.model.Pod(podNames[c.focus])
	w.fill(c, &pod)
	return pod, w.can.Has(profile.Needs(&c.step))
}

// address fills in what decides whether a step applies.
func (w *writer) address(step *trace.Step, pod string) {
	switch step.Op {
	case trace.Pop:
		step.Wait = !w.model.Poppable() && w.oneIn(12)
	case trace.AddGroup, trace.DeleteGroup, trace.EndGroup:
		step.Group = groupNames[w.IntN(w.groups)]
	case trace.Event, trace.Advance, trace.Restart, trace.Lag, trace.CatchUp:
	default:
		step.Pod = pod
	}
}

// fill draws the rest of a step.
func (w *writer) fill(c *candidate, pod *model.Pod) {
	switch step := &c.step; step.Op {
	case trace.Add:
		w.fillAdd(step)
	case trace.Update:
		w.fillUpdate(step, pod)
	case trace.Fail:
		w.fillFail(step)
	case trace.Event:
		w.fillEvent(step)
	case trace.Advance:
		w.fillAdvance(c, pod)
	case trace.Gate:
		step.Error = w.oneIn(6)
	case trace.Nominate:
		step.Node = pick(w.dice, nodeNames[0], nodeNames[1], "")
	case trace.Assume:
		step.Node, step.Exclusive = w.node(), w.oneIn(2)
	case trace.Bind:
		step.Error = w.oneIn(2)
	case trace.AddGroup:
		step.Priority = w.priority()
	case trace.EndGroup:
		step.Outcome = pick(w.dice, trace.Succeeded, trace.Rejected, trace.Errored)
	}
}

func (w *writer) priority() int32 { return pick[int32](w.dice, 0, 0, 0, 1, 2, -1) }
func (w *writer) node() string    { return pick(w.dice, nodeNames[0], nodeNames[0], nodeNames[1]) }

func (w *writer) fillAdd(step *trace.Step) {
	step.Priority = w.priority()
	if w.can.Has(profile.Gates) && w.oneIn(6) {
		step.Changes = pick(w.dice, trace.Gates, trace.Hold, trace.Gates|trace.Hold)
	}
	if w.can.Has(profile.Nominees) && w.oneIn(3) {
		step.Changes |= trace.Nominated
		step.Node = w.node()
	}
	if w.can.Has(profile.Groups) && !w.oneIn(3) {
		step.Group = groupNames[w.IntN(w.groups)]
	}
}

func (w *writer) fillUpdate(step *trace.Step, pod *model.Pod) {
	hold := trace.Hold
	if pod.Closed.Has(trace.HoldPlugin) {
		hold = trace.Unhold
	}
	gates := trace.Label
	if pod.Closed.Has(trace.GatesPlugin) {
		gates = trace.DropGates
	}
	for range pick(w.dice, 1, 1, 2, 3) {
		step.Changes |= pick(w.dice, trace.Label, trace.Toleration, trace.Toleration, trace.Annotation, hold, hold, gates, gates)
	}
	if w.can.Has(profile.Nominees) && w.oneIn(4) {
		step.Changes |= trace.Nominated
		step.Node = pick(w.dice, nodeNames[0], nodeNames[1], "")
	}
}

func (w *writer) fillFail(step *trace.Step) {
	fit, affinity := trace.FitPlugin.Set(), trace.AffinityPlugin.Set()
	step.Plugins = pick(w.dice, fit, fit, affinity, affinity, fit|affinity, 0, 0)
	if w.can.Has(profile.Gates) && w.oneIn(12) {
		// A plugin can be both a gate and a filter.
		step.Plugins |= pick(w.dice, trace.QuotaPlugin, trace.HoldPlugin).Set()
	}
	if w.oneIn(5) {
		step.Pending = step.Plugins & pick(w.dice, fit, affinity, trace.Cast)
	}
}

func (w *writer) fillEvent(step *trace.Step) {
	if w.can.Has(profile.Gates) && w.oneIn(3) {
		step.Trigger = trace.QuotaEvent
	}
	if w.can.Has(profile.Hints) {
		step.Error = w.oneIn(8)
		if w.oneIn(5) {
			step.Pod = podNames[w.IntN(w.pods)]
		}
	}
}

// fillAdvance aims just short of a pod's next timer, or just past it.
func (w *writer) fillAdvance(c *candidate, pod *model.Pod) {
	const grain, longest = 100 * time.Millisecond, 6 * time.Minute
	now := w.model.Now()
	var d time.Duration
	switch c.variety = uint32(w.IntN(3)); c.variety {
	case 1:
		d = (pod.Earliest - now - model.Tick*2).Truncate(grain)
	case 2:
		d = (pod.Latest - now + grain).Truncate(grain)
	}
	if d < grain || d > longest {
		c.variety, d = 0, grain*pick[time.Duration](w.dice, 3, 5, 10, 15, 20, 50, 110)
	}
	c.step.Duration = d
}
