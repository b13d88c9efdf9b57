package invariants

import (
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// waits are the clock advances that the drain tries in turn while no pod comes.
// They start short because most queues need no more, and because every virtual second costs real time if the queue has a ticker.
var waits = [...]time.Duration{2 * time.Second, 15 * time.Second, 2 * time.Minute, PopTimeout}

// drain empties a queue whose timers are unknown.
type drain struct{ model.Drain }

func (d drain) model() *Model { return d.Model().(*Model) }

// Drain ends a trace. It sends events and updates as late and as rarely as it can, because they can hide bugs: an event can release
// a pop that missed its wake-up, and an update can bring back a lost pod.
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

// demandRetries requires the queue to hand out again each failed pod that needs no event to be retried.
// It runs before the drain sends events and updates, because an adapter may add a lost pod again on those and so hide the bug.
func (d drain) demandRetries() {
	// d.HasTimeout would be wrong here: a queue of keys that never parks has no timeout, but still retries after backoff.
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

// wake activates or updates a rejected pod if the drain's events could not wake it. It reports whether the pod must now come out.
func (d drain) wake(pod model.Pod, notified bool) bool {
	eventsApply := pod.Rejectors&^(trace.NodeEvent.Plugins()|trace.QuotaEvent.Plugins()) == 0
	switch {
	case !d.delaysAreShort():
		return false
	case notified && eventsApply:
		return true
	case pod.Rejectors == 0:
		// The pod gets no update, which would hide that the queue never retries after an error.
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
	return s.InitialBackoff+s.MaxBackoff+s.MaxUnschedulable < PopTimeout/2
}

// onlyTimeWakes reports whether the timeout must wake a parked pod, given that the adapter offers no step that could wake it.
func (d drain) onlyTimeWakes() bool {
	leftOut := d.LeavesOut(trace.Event) || d.LeavesOut(trace.Activate) || d.LeavesOut(trace.Update)
	return d.delaysAreShort() && d.HasTimeout && !leftOut
}

// popWhile pops pods and ends their attempts. When no pod comes and wanted is still true, it waits for longer and longer.
func (d drain) popWhile(wanted func() bool) {
	for waited := 0; !d.Over(); {
		// Keep the attempts open until no more pods come, so that a pod that is queued twice is seen in flight twice.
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
