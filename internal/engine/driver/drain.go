package driver

import (
	"time"

	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// longestWait bounds each wait of the drain. A pod that must wait longer is left in the queue.
const longestWait = time.Hour

// drain ends a trace: it removes every obstacle, lets the timers run, and pops
// until nothing is left. Its steps are ordinary ones, under the same rules, so
// where one is left out, the model too keeps the pods that it would have freed.
func (r *run) drain() {
	r.try(trace.Step{Op: trace.CatchUp})
	for _, pod := range r.judge.Model().Pods(nil) {
		r.unblock(pod)
	}
	r.addParents()
	r.finishAttempts()
	if !r.Profile.Capabilities.Has(profile.Timeout) {
		r.try(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent})
		r.try(trace.Step{Op: trace.Event, Trigger: trace.QuotaEvent})
	}
	// A pod that the timeout wakes may go on to back off.
	r.awaitTimers()
	r.awaitTimers()
	r.judge.StartDrain()
	r.finishAttempts()
	for r.try(trace.Step{Op: trace.Pop}) {
		r.finishAttempts()
	}
	if r.Profile.Capabilities&(profile.Lengths|profile.CallCounter) != 0 {
		r.deleteAll()
	}
	if r.Profile.Capabilities.Has(profile.InFlightGauge) {
		r.try(trace.Step{Op: trace.Advance, Duration: observation.RecordingDelay})
	}
	r.try(trace.Step{Op: trace.Pop, Wait: true})
}

// try takes a step if it would do something, and reports whether the trace goes on after it.
func (r *run) try(step trace.Step) bool {
	available := r.Profile.Capabilities.Has(kinds.Needs(&step)) && !r.opts.Without.Has(step.Op)
	if r.over() || !available || !r.judge.Model().Applies(step) {
		return false
	}
	r.take([]trace.Step{step})
	return !r.over()
}

func (r *run) unblock(pod model.Pod) {
	r.try(trace.Step{Op: trace.Ungate, Pod: pod.Name})
	r.try(trace.Step{Op: trace.Bind, Pod: pod.Name})
	r.try(trace.Step{Op: trace.Land, Pod: pod.Name})
	var changes trace.Changes
	if pod.Closed.Has(trace.GatesPlugin) {
		changes |= trace.DropGates
	}
	if pod.Closed.Has(trace.HoldPlugin) {
		changes |= trace.Unhold
	}
	if changes != 0 {
		r.try(trace.Step{Op: trace.Update, Pod: pod.Name, Changes: changes})
	}
	if pod.Group != "" {
		r.try(trace.Step{Op: trace.AddGroup, Group: pod.Group})
	}
}

// addParents gives a root to every tree but a cycle.
func (r *run) addParents() {
	for i := range r.trace.Steps {
		if parent := r.trace.Steps[i].Parent; parent != "" {
			r.try(trace.Step{Op: trace.AddComposite, Group: parent})
		}
	}
}

// deleteAll leaves the queue nothing to remember.
func (r *run) deleteAll() {
	for _, pod := range r.judge.Model().Pods(nil) {
		r.try(trace.Step{Op: trace.Delete, Pod: pod.Name})
	}
	for _, step := range r.record.first(r.record.taken) {
		switch step.Op {
		case trace.AddGroup:
			r.try(trace.Step{Op: trace.DeleteGroup, Group: step.Group})
		case trace.AddComposite:
			r.try(trace.Step{Op: trace.DeleteComposite, Group: step.Group})
		}
	}
}

func (r *run) finishAttempts() {
	// Ending a member's attempt can hand a waiting pop another pod.
	for open := r.judge.Model().Attempts(); len(open) > 0; open = r.judge.Model().Attempts() {
		if !r.try(trace.Step{Op: trace.Done, Pod: open[0]}) {
			break
		}
	}
	if group := r.judge.Model().OpenGroup(); group != "" {
		r.try(trace.Step{Op: trace.EndGroup, Group: group})
	}
}

func (r *run) awaitTimers() {
	var wait time.Duration
	for _, pod := range r.judge.Model().Pods(nil) {
		if left := pod.Latest - r.judge.Model().Now(); left <= longestWait {
			wait = max(wait, left)
		}
	}
	if wait > 0 {
		r.try(trace.Step{Op: trace.Advance, Duration: (wait + time.Second - 1).Truncate(time.Second)})
	}
}
