package invariants

import (
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// waits are tried in turn while a pop gets nothing. Most queues need only
// the first few, and a queue with a ticker pays for every virtual second.
var waits = [...]time.Duration{2 * time.Second, 15 * time.Second, 2 * time.Minute, Patience}

// drain empties a queue whose timers are unknown.
type drain struct{ model.Drain }

func (d drain) model() *Model { return d.Model().(*Model) }

// Drain ends a trace. It wakes pods as late and as gently as it can, because an
// event can wake a pop that missed its wake-up, and an update can bring back a lost pod.
func (*Model) Drain(steps model.Drain) {
	d := drain{steps}
	demanding := func() bool { return d.model().Demanded() != "" }
	d.popWhile(demanding)
	d.demandRetries()
	d.popWhile(demanding)
	d.Unblock()
	notified := d.Try(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent}) && d.Try(trace.Step{Op: trace.Event, Trigger: trace.QuotaEvent})
	for _, pod := range d.model().AppendPods(nil) {
		if d.wake(pod, notified) {
			d.model().Demand(pod.Name)
		}
	}
	d.ExpectAllPods()
	d.popWhile(demanding)

	d.DeletePods()
	if len(d.model().AppendPods(nil)) == 0 && (notified && d.delaysAreShort() || d.onlyTimeWakes()) {
		d.model().DemandEmpty()
	}
	d.Try(trace.Step{Op: trace.Pop})
	d.Try(trace.Step{Op: trace.Advance, Duration: contract.RecordingDelay})
	d.popWhile(func() bool { return !d.model().Clean() })
}

// demandRetries demands the pods that time alone must bring back. It comes before the drain's
// events and updates, on which an adapter may add a lost pod again and so hide the bug.
func (d drain) demandRetries() {
	// HasTimeout would be wrong here: a queue of keys that never parks has no timeout, but retries by time.
	if d.model().noTimeout || !d.delaysAreShort() {
		return
	}
	for _, pod := range d.model().AppendPods(nil) {
		if !d.model().MayBeParked(pod.Name) {
			d.model().DemandRetry(pod.Name)
		}
	}
	d.ExpectAllPods()
}

// wake gives a pod a reason to wake, unless the cluster events already did. It reports whether the pod now has a reason.
func (d drain) wake(pod model.Pod, notified bool) bool {
	eventsApply := pod.Rejectors&^(trace.NodeEvent.Plugins()|trace.QuotaEvent.Plugins()) == 0
	switch {
	case !d.delaysAreShort():
		return false
	case notified && eventsApply:
		return true
	case pod.Rejectors == 0:
		// A queue that never retries after an error has lost the pod.
		return !d.LeavesOut(trace.Event)
	default:
		return d.Try(trace.Step{Op: trace.Activate, Pod: pod.Name}) ||
			d.Try(trace.Step{Op: trace.Update, Pod: pod.Name, Changes: trace.Label | trace.Toleration}) ||
			d.onlyTimeWakes()
	}
}

// delaysAreShort reports whether the trace's backoff and timeout end well within the longest wait.
func (d drain) delaysAreShort() bool {
	s := d.Trace.Settings
	return s.InitialBackoff+s.MaxBackoff+s.MaxUnschedulable < Patience/2
}

// onlyTimeWakes reports whether the adapter has nothing but time to wake a parked pod with.
func (d drain) onlyTimeWakes() bool {
	leftOut := d.LeavesOut(trace.Event) || d.LeavesOut(trace.Activate) || d.LeavesOut(trace.Update)
	return d.delaysAreShort() && d.HasTimeout && !leftOut
}

// popWhile pops and finishes pods for as long as more are wanted, and waits longer and longer when no pod comes.
func (d drain) popWhile(wanted func() bool) {
	for waited := 0; !d.Over(); {
		// The attempts stay open until no more pods come, so that a pod that is queued twice comes out twice.
		d.popReady()
		switch open := len(d.model().Attempts()); {
		case open > 0:
			d.FinishAttempts()
			if d.LeavesOut(trace.Done) {
				return
			}
			waited = 0
		case !wanted() || waited == len(waits) || !d.Try(trace.Step{Op: trace.Advance, Duration: waits[waited]}):
			return
		default:
			waited++
		}
	}
}

func (d drain) popReady() {
	for open := -1; open < len(d.model().Attempts()); {
		open = len(d.model().Attempts())
		d.Try(trace.Step{Op: trace.Pop})
	}
}
