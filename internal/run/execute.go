package run

import (
	"errors"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// This file makes the calls of a trace on a target, in virtual time, and
// returns what it saw. It judges nothing.

// Executor takes steps on one queue. Each step that it is given must apply.
type Executor struct {
	caller   *ops.Caller
	threads  *threads
	observer observer
	log      targetLog
	// epoch is time zero for the outcomes.
	epoch time.Time
}

// Take makes the call of one step, lets the step's time pass, and observes the queue.
func (e *Executor) Take(step trace.Step) (outcome observation.Outcome) {
	e.threads.toTarget()
	defer e.threads.toScript()
	restarts := e.caller.Restarts
	reply := e.call(step.Op, ops.Of(step.Op).Call(e.caller, step))
	restarted := e.caller.Restarts != restarts
	if restarted {
		e.observer.forget()
	}
	if reply.Err == nil {
		outcome = e.wait(step.Duration + model.Tick)
	}
	outcome.Replies, outcome.Restarted = []observation.Reply{reply}, restarted
	return outcome
}

// Wait lets time pass, and observes the queue.
func (e *Executor) Wait(d time.Duration) observation.Outcome {
	e.threads.toTarget()
	defer e.threads.toScript()
	return e.wait(d)
}

// Look observes the queue with no time passing.
func (e *Executor) Look() observation.Outcome {
	e.threads.toTarget()
	defer e.threads.toScript()
	return e.settle(e.observer.observe)
}

// call turns what the target returns into a reply, and keeps its panic for the ending.
func (e *Executor) call(op trace.Op, call ops.Call) observation.Reply {
	var err error
	e.threads.guard(func() { err = call() })
	switch {
	case errors.Is(err, ops.ErrNoRoom):
		return observation.Reply{Op: op, NoRoom: true}
	case errors.Is(err, ops.ErrIdle):
		return observation.Reply{Op: op, Idle: true}
	default:
		return observation.Reply{Op: op, Err: err}
	}
}

func (e *Executor) wait(d time.Duration) observation.Outcome {
	if e.Over() {
		return observation.Outcome{}
	}
	e.threads.sleep(d)
	return e.settle(e.observer.observeAll)
}

// settle waits for the queue to come to rest, takes in a pop that has returned, and observes.
func (e *Executor) settle(observe func() *observation.Observation) (outcome observation.Outcome) {
	if e.threads.broken() {
		return outcome
	}
	synctest.Wait()
	pop, err := e.caller.Popper.Collect(e.epoch)
	e.threads.giveUp(err)
	outcome.Pop, outcome.Now = pop, time.Since(e.epoch)
	if e.Closed() && pop != nil && len(pop.Versions) == 0 {
		outcome.Pop = nil // A closed queue may turn a pop away as it likes.
	}
	if !e.Over() {
		e.threads.guard(func() { outcome.After = observe() })
	}
	e.threads.giveUp(e.observer.misreading)
	if e.Over() {
		outcome.After = nil
	}
	return outcome
}

// Over reports whether the queue can take no more steps: it is closed or has panicked, or its adapter is at fault.
func (e *Executor) Over() bool { return e.Closed() || e.threads.broken() }

// Closed reports whether a step has closed the queue.
func (e *Executor) Closed() bool { return e.caller.Closed }

// Queue returns the queue, for finding out what it can do.
func (e *Executor) Queue() target.Queue { return e.caller.Queue }

// Logged returns the lines that the target has logged since the last call.
func (e *Executor) Logged() []string { return e.log.take() }
