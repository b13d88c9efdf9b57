package run

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Batch is some steps that apply, to be run at once.
type Batch struct {
	// Delay passes first.
	Delay time.Duration
	Steps []trace.Step
	// ThenFail, if set, is a failure that follows at once if the last step, a pop, gets its pod.
	ThenFail *trace.Step
	// Turns are taken if there are any. Otherwise the trace's schedule picks them.
	Turns []trace.Turn
}

// Race makes the calls of a batch at once, beside a reader, and observes the queue.
func (e *Executor) Race(b Batch) (outcome observation.Outcome) {
	e.threads.toTarget()
	defer e.threads.toScript()
	e.caller.Plugins.Answers.Stop()
	var calls []interleave.Call
	var lap *ops.PopThenFail
	replies := make([]observation.Reply, len(b.Steps))
	for i, step := range b.Steps {
		var call ops.Call
		if step.Op == trace.Pop && b.ThenFail != nil {
			lap, call = e.caller.StartPopThenFail(b.ThenFail.Pod, ops.FailureOf(*b.ThenFail))
		} else {
			call = ops.Of(step.Op).Call(e.caller, step)
		}
		calls = append(calls, interleave.Call{Name: step.Op.String(), Run: func() { replies[i] = e.call(step.Op, call) }})
	}
	turns := e.threads.race(b.Turns, b.Delay, append(calls, interleave.Call{Name: interleave.Reader, Run: e.peek}))
	retried, lapped := e.caller.Popper.Retried(), false
	observe := func() *observation.Observation {
		if lap != nil {
			var err error
			if lapped, err = lap.End(); lapped || err != nil {
				replies = append(replies, observation.Reply{Op: trace.Fail, Err: err})
			}
		}
		return e.observer.observe()
	}
	if !slices.ContainsFunc(replies, func(r observation.Reply) bool { return r.Err != nil }) {
		outcome = e.settle(observe)
	}
	if outcome.After != nil && (lapped || ops.Crossed(b.Steps)) {
		outcome.Stale = e.stale(outcome.Pop)
	}
	outcome.Replies, outcome.Retried, outcome.Turns, outcome.PoppedThenFailed = replies, retried, turns, lapped
	return outcome
}

func (e *Executor) peek() {
	if q, ok := e.caller.Queue.(target.Concurrent); ok {
		e.threads.guard(q.Peek)
	}
}

// stale returns the pods of which the queue lists, or a pop has returned, an older version than the cluster has. The watch must not lag.
func (e *Executor) stale(pop *observation.Pop) (pods []observation.Stale) {
	note := func(name string, held int64, popped bool) {
		for pod := range e.caller.Cluster.Live {
			if target.NameOf(pod) == name && 0 < held && held < pod.Generation {
				pods = append(pods, observation.Stale{Pod: name, Held: held, Latest: pod.Generation, Popped: popped})
			}
		}
	}
	if q, lists := e.caller.Queue.(target.Lister); lists {
		e.threads.guard(func() {
			for _, m := range q.List() {
				if m.Place.Queued() {
					note(m.Name, m.Generation, false)
				}
			}
		})
	}
	if pop != nil {
		for _, v := range pop.Versions {
			note(v.Name, v.Generation, true)
		}
	}
	return pods
}
