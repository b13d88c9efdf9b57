package run

import (
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// batchCalls is what the executor needs to run a batch. It holds only the steps that apply.
type batchCalls struct {
	// Delay is the virtual time that passes before the calls start.
	Delay time.Duration
	Steps []trace.Step
	// ThenFail, if set, is a fail step. It runs as soon as the last of Steps, a pop, returns the pod that it names.
	ThenFail *trace.Step
	// Turns fix how the calls interleave. If there are none, the trace's schedule seed decides.
	Turns []trace.Turn
}

// race makes the calls of a batch concurrently, while one more goroutine reads the queue. It then observes the queue.
func (e *Executor) race(b batchCalls) (outcome observation.Outcome) {
	e.threads.enterTarget()
	defer e.threads.enterSuite()
	e.caller.Plugins.Answers.Stop()
	var calls []interleave.Call
	var popThenFail *ops.PopThenFail
	replies := make([]observation.Reply, len(b.Steps))
	for i, step := range b.Steps {
		var call ops.Call
		if step.Op == trace.Pop && b.ThenFail != nil {
			popThenFail, call = e.caller.StartPopThenFail(b.ThenFail.Pod, ops.FailureOf(*b.ThenFail))
		} else {
			call = ops.Of(step.Op).Call(e.caller, step)
		}
		calls = append(calls, interleave.Call{Name: step.Op.String(), Run: func() { replies[i] = e.call(step.Op, call) }})
	}
	turns := e.threads.race(b.Turns, b.Delay, append(calls, interleave.Call{Name: interleave.Reader, Run: e.peek}))
	retried, failed := e.caller.Popper.Retried(), false
	observe := func() *observation.Observation {
		if popThenFail != nil {
			var err error
			if failed, err = popThenFail.End(); failed || err != nil {
				replies = append(replies, observation.Reply{Op: trace.Fail, Err: err})
			}
		}
		return e.observer.observe()
	}
	if !slices.ContainsFunc(replies, func(r observation.Reply) bool { return r.Err != nil }) {
		outcome = e.settle(observe)
	}
	if outcome.After != nil && (failed || ops.WritesRequeuedPod(b.Steps)) {
		outcome.Stale = e.stale(outcome.Pop)
	}
	outcome.Replies, outcome.Retried, outcome.Turns, outcome.PoppedThenFailed = replies, retried, turns, failed
	return outcome
}

func (e *Executor) peek() {
	if q, ok := e.caller.Queue.(target.Concurrent); ok {
		e.threads.guard(q.Peek)
	}
}

// stale returns the pods that the queue listed or popped at an older generation than the cluster has. Do not call it during a lag,
// when old generations are expected.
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

// schedule decides how the batches of one trace interleave.
type schedule struct {
	seed     uint64
	batches  uint64
	parallel interleave.Parallel
	racing   atomic.Bool
	// popper is the id of the goroutine that ran the latest pop.
	popper atomic.Uint64
}

// race makes calls concurrently after a delay, and waits until the queue is at rest. It returns the turns that the calls took, or
// nil if they ran in parallel.
func (s *schedule) race(given []trace.Turn, delay time.Duration, calls []interleave.Call) (taken []interleave.Turn) {
	s.batches++
	rng := rand.New(rand.NewPCG(s.seed, s.batches))
	s.racing.Store(true)
	defer s.racing.Store(false)
	plan := interleave.Follow(given)
	switch seeded := len(given) == 0 && s.seed != 0; {
	case !interleave.HasYieldPoints() || seeded && s.inParallel():
		s.parallel.Run(rng, delay, calls, synctest.Wait)
		return nil
	case seeded:
		plan = interleave.Random(rng)
	}
	defer synctest.Wait()
	return interleave.Conduct(plan, delay, calls, s.nameOf)
}

// inParallel is true for one seed in four. Taking turns cannot find a race in code that has no yield point; parallel calls can.
func (s *schedule) inParallel() bool { return s.seed%4 == 3 }

func (s *schedule) nameOf(goroutine uint64) string {
	if goroutine == s.popper.Load() {
		return trace.Pop.String()
	}
	return ""
}

func (s *schedule) Racing() bool { return s.racing.Load() }

func (s *schedule) Yield() {
	interleave.Yield()
	s.parallel.Yield()
}
