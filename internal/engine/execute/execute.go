// Package execute makes the calls of a trace on a target, in virtual time, and
// returns what it saw. It judges nothing.
package execute

import (
	"errors"
	"slices"
	"sync"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Executor takes steps on one queue. Each step that it is given must apply.
type Executor struct {
	caller   *caller.Caller
	threads  *threads
	observer observer
	log      log
	// epoch is time zero for the outcomes.
	epoch time.Time
}

// Take makes the call of one step, lets the step's time pass, and observes the queue.
func (e *Executor) Take(step trace.Step) observation.Outcome {
	restarts := e.caller.Restarts
	reply := e.call(step.Op, kinds.Of(step.Op).Call(e.caller, step))
	restarted := e.caller.Restarts != restarts
	if restarted {
		e.observer.forget()
	}
	var outcome observation.Outcome
	if reply.Err == nil {
		outcome = e.Wait(step.Duration + model.Tick)
	}
	outcome.Replies, outcome.Restarted = []observation.Reply{reply}, restarted
	return outcome
}

// call turns what the target returns into a reply, and keeps its panic for the ending.
func (e *Executor) call(op trace.Op, call caller.Call) observation.Reply {
	var err error
	e.threads.guard(func() { err = call() })
	if errors.Is(err, caller.ErrNoRoom) {
		return observation.Reply{Op: op, NoRoom: true}
	}
	return observation.Reply{Op: op, Err: err}
}

// Wait lets time pass, and observes the queue.
func (e *Executor) Wait(d time.Duration) observation.Outcome {
	if !e.Over() {
		e.threads.sleep(d)
	}
	return e.settle(e.observer.observeAll)
}

// Look observes the queue with no time passing.
func (e *Executor) Look() observation.Outcome { return e.settle(e.observer.observe) }

// settle waits for the queue to come to rest, takes in a pop that has returned, and observes.
func (e *Executor) settle(observe func() *observation.Observation) (outcome observation.Outcome) {
	if e.Over() {
		return outcome
	}
	synctest.Wait()
	outcome.Pop, outcome.Now = e.caller.Popper.Collect(e.epoch), time.Since(e.epoch)
	if !e.Over() {
		e.threads.guard(func() { outcome.After = observe() })
	}
	return outcome
}

// Race makes the calls of several steps at once, after a delay and beside a reader, and observes the queue.
func (e *Executor) Race(delay time.Duration, steps []trace.Step) observation.Outcome {
	calls := make([]func(), len(steps))
	replies := make([]observation.Reply, len(steps))
	for i, step := range steps {
		call := kinds.Of(step.Op).Call(e.caller, step)
		calls[i] = func() { replies[i] = e.call(step.Op, call) }
	}
	e.threads.race(delay, append(calls, e.peek))
	var outcome observation.Outcome
	if !slices.ContainsFunc(replies, func(r observation.Reply) bool { return r.Err != nil }) {
		outcome = e.Look()
	}
	outcome.Replies = replies
	return outcome
}

func (e *Executor) peek() {
	if q, ok := e.caller.Queue.(target.Concurrent); ok {
		e.threads.guard(q.Peek)
	}
}

// Over reports whether the queue is closed or has panicked, so that it can take no more steps.
func (e *Executor) Over() bool { return e.caller.Closed || e.threads.panicked() }

// Queue returns the queue, for finding out what it can do.
func (e *Executor) Queue() target.Queue { return e.caller.Queue }

// Logged returns the lines that the target has logged since the last call.
func (e *Executor) Logged() []string { return e.log.take() }

type log struct {
	mu    sync.Mutex
	lines []string
}

func (l *log) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.lines = append(l.lines, line)
}

func (l *log) take() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.lines = l.lines, nil
	return lines
}
