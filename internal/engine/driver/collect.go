package driver

import (
	"time"

	"github.com/queueconform/queueconform/internal/engine/ledger"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// waits are tried in turn while a pop gets nothing. Most queues need only
// the first few, and one with a ticker pays for every virtual second.
var waits = [...]time.Duration{2 * time.Second, 15 * time.Second, 2 * time.Minute, ledger.Patience}

// collect is the drain of a trace that is held to the invariants alone.
//
// It wakes pods as late and as gently as it can, since an event may rouse a
// pop that overslept, and an update brings back a pod that was lost.
func (r *run) collect() {
	demanding := func() bool { return r.ledger().Demanded() != "" }
	r.popWhile(demanding)
	r.demandRetries()
	r.popWhile(demanding)
	for _, pod := range r.ledger().Pods(nil) {
		r.unblock(pod)
	}
	r.finishAttempts()
	notified := r.try(trace.Step{Op: trace.Event, Trigger: trace.NodeEvent}) && r.try(trace.Step{Op: trace.Event, Trigger: trace.QuotaEvent})
	for _, pod := range r.ledger().Pods(nil) {
		if r.wake(pod, notified) {
			r.ledger().Demand(pod.Name)
		}
	}
	r.judge.StartDrain()
	r.popWhile(demanding)

	for _, pod := range r.ledger().Pods(nil) {
		r.try(trace.Step{Op: trace.Delete, Pod: pod.Name})
	}
	if len(r.ledger().Pods(nil)) == 0 && (notified && r.patient() || r.timeWakes()) {
		r.ledger().DemandEmpty()
	}
	r.try(trace.Step{Op: trace.Pop})
	r.try(trace.Step{Op: trace.Advance, Duration: observation.RecordingDelay})
	r.popWhile(func() bool { return !r.ledger().Clean() })
}

// ledger returns the judge's model, which a batch replaces.
func (r *run) ledger() *ledger.Ledger { return r.judge.Model().(*ledger.Ledger) }

// demandRetries demands the pods that time alone must bring back. It comes before the drain's
// events and updates, on which an adapter may add a lost pod again and so hide the bug.
func (r *run) demandRetries() {
	// The capability Timeout would not do here: a queue of keys that never parks lacks it, but retries by time.
	if r.Profile.Traits.NoTimeout || !r.patient() {
		return
	}
	for _, pod := range r.ledger().Pods(nil) {
		if !r.ledger().MayBeParked(pod.Name) {
			r.ledger().DemandRetry(pod.Name)
		}
	}
	r.judge.StartDrain()
}

// wake gives a pod a reason to wake, if the events were none. It reports whether the pod now has one.
func (r *run) wake(pod model.Pod, notified bool) bool {
	heard := pod.Rejectors&^(trace.NodeEvent.Plugins()|trace.QuotaEvent.Plugins()) == 0
	switch {
	case !r.patient():
		return false
	case notified && heard:
		return true
	case pod.Rejectors == 0:
		// A queue that never retries after an error has lost the pod.
		return !r.opts.Without.Has(trace.Event)
	default:
		return r.try(trace.Step{Op: trace.Activate, Pod: pod.Name}) ||
			r.try(trace.Step{Op: trace.Update, Pod: pod.Name, Changes: trace.Label | trace.Toleration}) ||
			r.timeWakes()
	}
}

// patient reports whether the trace's own settings are well within the longest wait.
func (r *run) patient() bool {
	s := r.trace.Settings
	return s.InitialBackoff+s.MaxBackoff+s.MaxUnschedulable < ledger.Patience/2
}

// timeWakes reports whether time is all that the adapter has to wake a parked pod with.
func (r *run) timeWakes() bool {
	leftOut := r.opts.Without.Has(trace.Event) || r.opts.Without.Has(trace.Activate) || r.opts.Without.Has(trace.Update)
	return r.patient() && r.Profile.Capabilities.Has(profile.Timeout) && !leftOut
}

// popWhile pops and finishes pods for as long as more are wanted, and waits ever longer when none comes.
func (r *run) popWhile(wanted func() bool) {
	for waited := 0; !r.over(); {
		// The attempts stay open until no more come, so that a pod that is held twice comes out twice.
		r.popReady()
		switch open := len(r.ledger().Attempts()); {
		case open > 0:
			r.finishAttempts()
			if r.opts.Without.Has(trace.Done) {
				return
			}
			waited = 0
		case !wanted() || waited == len(waits) || !r.try(trace.Step{Op: trace.Advance, Duration: waits[waited]}):
			return
		default:
			waited++
		}
	}
}

func (r *run) popReady() {
	for open := -1; open < len(r.ledger().Attempts()); {
		open = len(r.ledger().Attempts())
		r.try(trace.Step{Op: trace.Pop})
	}
}
