package model

import (
	"iter"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// Drain gives a model what it needs to end a trace with steps that bring every remaining pod out of the real queue. These steps are
// checked like any others. If --without excludes one, the model does not take it either, and so expects no effect from it.
type Drain struct {
	// Trace is the trace that has just run. Taken yields the steps of Trace, and then the steps that the drain has added so far.
	Trace trace.Trace
	Taken iter.Seq[*trace.Step]
	// Try takes a step if it applies. It returns true if the step was taken and the trace can continue.
	Try func(trace.Step) bool
	// Over reports whether the trace can take no more steps. LeavesOut reports whether --without excludes a type of step.
	Over      func() bool
	LeavesOut func(trace.Op) bool
	// Model returns the current model. Any step may replace it, so do not keep the result.
	Model func() Reference
	// ExpectAllPods tells the checker that nothing holds any pod back any more, so a pod that is not popped is stuck.
	ExpectAllPods func()
	// HasTimeout says that the queue has a timeout that wakes parked pods.
	HasTimeout bool
	// ReadsWhenEmpty says that a rule checks the empty queue, so the drain must delete all remaining pods and groups.
	ReadsWhenEmpty bool
	// ReadsLateGauge says that a rule checks a gauge that is updated late, so the drain must wait for it.
	ReadsLateGauge bool
}

// Drain ends a trace with [Drain.ByTimers].
func (*Model) Drain(d Drain) { d.ByTimers() }

// longestWait limits each wait in the drain. A pod whose timer takes longer is left in the queue.
const longestWait = time.Hour

// ByTimers drains a queue whose model knows when each timer fires. It opens the gates, waits for the timers, and pops every pod.
func (d Drain) ByTimers() {
	d.Try(trace.Step{Op: trace.CatchUp})
	d.Unblock()
	if !d.HasTimeout {
		d.Try(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent})
		d.Try(trace.Step{Op: trace.Event, Trigger: trace.QuotaEvent})
	}
	// Wait twice, because a pod that the timeout wakes may then have to back off.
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

// Unblock opens every gate, ends every binding and attempt, and creates each missing group that a pod is waiting for.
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
	for step := range d.Taken {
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
	// Read the attempts again each time: ending one can let a blocked pop start another.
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
