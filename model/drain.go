package model

import (
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Drain lets a model end a trace, with steps that bring every remaining pod out of the real queue.
// The steps are checked like any others. If the run leaves a step out, the model too keeps the pods that it would have freed.
type Drain struct {
	// Trace is the trace that is ending. Taken returns its steps, and those of the drain so far.
	Trace trace.Trace
	Taken func() []trace.Step
	// Try takes a step if it would do something. It reports whether it did, and the trace can go on.
	Try func(trace.Step) bool
	// Over reports whether the trace can take no more steps, and LeavesOut whether the run was told to take no such step.
	Over      func() bool
	LeavesOut func(trace.Op) bool
	// Model returns the current model. Any step may replace it, so do not keep the result.
	Model func() Reference
	// ExpectAllPods says that nothing holds any pod back from now on.
	ExpectAllPods func()
	// HasTimeout says that the queue wakes parked pods after a time.
	HasTimeout bool
	// ReadsWhenEmpty says that some rule checks the queue once it holds nothing.
	ReadsWhenEmpty bool
	// ReadsLateGauge says that some rule checks a gauge that the queue updates with a delay.
	ReadsLateGauge bool
}

// Drain ends a trace with [Drain.ByTimers].
func (*Model) Drain(d Drain) { d.ByTimers() }

// longestWait bounds each wait of the drain. A pod that must wait longer is left in the queue.
const longestWait = time.Hour

// ByTimers is the drain of a model that knows when each pod is due.
// It removes every obstacle, lets the timers run, and pops until nothing is left.
func (d Drain) ByTimers() {
	d.Try(trace.Step{Op: trace.CatchUp})
	d.Unblock()
	if !d.HasTimeout {
		d.Try(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent})
		d.Try(trace.Step{Op: trace.Event, Trigger: trace.QuotaEvent})
	}
	// A pod that the timeout wakes may go on to back off.
	d.awaitTimers()
	d.awaitTimers()

	d.ExpectAllPods()
	d.FinishAttempts()
	for d.Try(trace.Step{Op: trace.Pop}) {
		d.FinishAttempts()
	}
	if d.ReadsWhenEmpty {
		d.DeletePods()
		d.deleteGroups()
	}
	if d.ReadsLateGauge {
		d.Try(trace.Step{Op: trace.Advance, Duration: contract.RecordingDelay})
	}
	d.Try(trace.Step{Op: trace.Pop, Wait: true})
}

// Unblock opens every gate, ends every binding and attempt, and adds each group that a pod waits for.
func (d Drain) Unblock() {
	for _, pod := range d.Model().AppendPods(nil) {
		d.unblock(pod)
	}
	for _, step := range d.Trace.Steps {
		if step.Parent != "" {
			d.Try(trace.Step{Op: trace.AddComposite, Group: step.Parent})
		}
	}
	d.FinishAttempts()
}

func (d Drain) unblock(pod Pod) {
	d.Try(trace.Step{Op: trace.Ungate, Pod: pod.Name})
	d.Try(trace.Step{Op: trace.Bind, Pod: pod.Name})
	d.Try(trace.Step{Op: trace.Land, Pod: pod.Name})
	var changes trace.Changes
	if pod.Closed.Has(trace.GatesPlugin) {
		changes |= trace.DropGates
	}
	if pod.Closed.Has(trace.HoldPlugin) {
		changes |= trace.Unhold
	}
	if changes != 0 {
		d.Try(trace.Step{Op: trace.Update, Pod: pod.Name, Changes: changes})
	}
	if pod.Group != "" {
		d.Try(trace.Step{Op: trace.AddGroup, Group: pod.Group})
	}
}

// DeletePods deletes every pod.
func (d Drain) DeletePods() {
	for _, pod := range d.Model().AppendPods(nil) {
		d.Try(trace.Step{Op: trace.Delete, Pod: pod.Name})
	}
}

func (d Drain) deleteGroups() {
	for _, step := range d.Taken() {
		switch step.Op {
		case trace.AddGroup:
			d.Try(trace.Step{Op: trace.DeleteGroup, Group: step.Group})
		case trace.AddComposite:
			d.Try(trace.Step{Op: trace.DeleteComposite, Group: step.Group})
		}
	}
}

// FinishAttempts ends every open attempt with success.
func (d Drain) FinishAttempts() {
	// Ending a member's attempt can hand another pod to a waiting pop.
	for open := d.Model().Attempts(); len(open) > 0; open = d.Model().Attempts() {
		if !d.Try(trace.Step{Op: trace.Done, Pod: open[0]}) {
			break
		}
	}
	if group := d.Model().OpenGroup(); group != "" {
		d.Try(trace.Step{Op: trace.EndGroup, Group: group})
	}
}

func (d Drain) awaitTimers() {
	var wait time.Duration
	for _, pod := range d.Model().AppendPods(nil) {
		if left := pod.Latest - d.Model().Now(); left <= longestWait {
			wait = max(wait, left)
		}
	}
	if wait > 0 {
		d.Try(trace.Step{Op: trace.Advance, Duration: (wait + time.Second - 1).Truncate(time.Second)})
	}
}
