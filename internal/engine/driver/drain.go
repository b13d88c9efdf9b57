package driver

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

const (
	// drainRoom is about how many steps a drain takes.
	drainRoom = 16
	// longestWait bounds each wait of the drain. A pod that must wait longer is left in the queue.
	longestWait = time.Hour
)

// drain ends a trace: it removes every obstacle, lets the timers run, and pops
// until nothing is left. Its steps are ordinary ones, under the same rules.
func (r *run) drain() {
	r.try(trace.Step{Op: trace.CatchUp})
	for _, pod := range slices.Collect(r.model.Pods()) {
		r.unblock(pod)
	}
	r.finishAttempts()
	if !r.can.Has(profile.Timeout) {
		r.try(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent})
		r.try(trace.Step{Op: trace.Event, Trigger: trace.QuotaEvent})
	}
	// A pod that the timeout wakes may go on to back off.
	r.awaitTimers()
	r.awaitTimers()
	r.draining = true
	for r.finishAttempts(); r.try(trace.Step{Op: trace.Pop}); r.finishAttempts() {
		r.result.Tally.Checked[rules.Drain]++
	}
	if r.can.Has(profile.InFlightGauge) {
		r.try(trace.Step{Op: trace.Advance, Duration: recordingDelay})
	}
	r.try(trace.Step{Op: trace.Pop, Wait: true})
}

// try takes a step if it would do something, and reports whether the trace goes on after it.
func (r *run) try(step trace.Step) bool {
	if r.over() || !r.can.Has(profile.Needs(&step)) || !r.model.Applies(step) {
		return false
	}
	r.take(batch{steps: []trace.Step{step}})
	return !r.over()
}

func (r *run) unblock(pod model.Pod) {
	r.try(trace.Step{Op: trace.Ungate, Pod: pod.Name})
	r.try(trace.Step{Op: trace.Bind, Pod: pod.Name})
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

func (r *run) finishAttempts() {
	for len(r.attempts) > 0 {
		if !r.try(trace.Step{Op: trace.Done, Pod: r.attempts[0].pod.Name}) {
			return
		}
	}
	if group := r.model.OpenGroup(); group != "" {
		r.try(trace.Step{Op: trace.EndGroup, Group: group})
	}
}

func (r *run) awaitTimers() {
	var wait time.Duration
	for pod := range r.model.Pods() {
		if left := pod.Latest - r.model.Now(); left <= longestWait {
			wait = max(wait, left)
		}
	}
	if wait > 0 {
		r.try(trace.Step{Op: trace.Advance, Duration: (wait + time.Second - 1).Truncate(time.Second)})
	}
}
