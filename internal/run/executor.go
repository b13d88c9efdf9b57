package run

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Setup says which target to construct, and with what configuration.
type Setup struct {
	Target target.Target
	// Custom holds the target's custom steps.
	Custom capability.CustomSteps
	// Trace supplies the settings, the feature gates, the schedule seed and the node names. Execute does not run its steps.
	Trace trace.Trace
	// Scheduler is the user's KubeSchedulerConfiguration, or "".
	Scheduler string
	// HangTimeout is how much real time a step may take before the target counts as hung. Zero means five seconds.
	HangTimeout time.Duration
}

// Execute constructs a queue in virtual time, calls script to take steps on it, and closes it. An error means that there is no
// verdict. If the ending is Abandoned, the queue hung and script may still be running.
func Execute(t *testing.T, setup Setup, script func(*Executor)) (observation.Ending, error) {
	e := newExecutor(setup)
	return inBubble(t, e.threads, setup.HangTimeout, e, func() { script(e) })
}

func newExecutor(setup Setup) *Executor {
	e := &Executor{threads: &threads{schedule: schedule{seed: setup.Trace.Schedule}}}
	env := environmentOf(setup.Trace)
	config := target.Config{Settings: setup.Trace.Settings, Features: setup.Trace.Features, Scheduler: setup.Scheduler, Nodes: env.nodes, Log: e.log.add}
	setup.Target.Traits = capability.TraitsIn(setup.Trace, setup.Target.Traits)
	e.caller = ops.NewCaller(setup.Target, config, env.Extras, e.threads)
	e.caller.Custom = setup.Custom
	e.observer = observer{caller: e.caller, nodes: env.nodes}
	e.observer.internals = internalsReader{caller: e.caller, twoProfiles: env.SecondProfile, wasEmpty: true, onlyWhenEmpty: env.concurrent}
	return e
}

func (e *Executor) open() error { return e.caller.Open() }

func (e *Executor) begin() {
	e.epoch = time.Now()
	e.observer.internals.open()
}

func (e *Executor) close() { _ = e.caller.Close()() } // A queue's Close returns no error.

func (e *Executor) inspect(ending *observation.Ending) {
	ending.PopAtClose, ending.PopBlocked = e.caller.Popper.Running(), e.caller.Popper.Blocked()
	synctest.Wait()
	ending.Given, ending.Changed = e.caller.Given.Inspect()
}

// Executor makes the calls of a trace on one queue, in virtual time, and returns what it observed. It checks nothing. The caller
// must give it only steps that apply: for example, no fail step for a pod that is not in flight.
type Executor struct {
	caller   *ops.Caller
	threads  *threads
	observer observer
	log      targetLog
	// epoch is the virtual time of the first step. The times in an outcome count from it.
	epoch time.Time
}

// Take makes the call for one step, lets the step's duration and one [model.Tick] pass, and observes the queue.
func (e *Executor) Take(step trace.Step) (outcome observation.Outcome) {
	e.threads.enterTarget()
	defer e.threads.enterSuite()
	restarts := e.caller.Restarts
	reply := e.call(step.Op, ops.Of(step.Op).Call(e.caller, step))
	restarted := e.caller.Restarts != restarts
	if restarted {
		e.observer.reset()
	}
	if reply.Err == nil {
		outcome = e.sleepAndObserve(step.Duration + model.Tick)
	}
	outcome.Replies, outcome.Restarted = []observation.Reply{reply}, restarted
	return outcome
}

// wait lets virtual time pass, and observes the queue.
func (e *Executor) wait(d time.Duration) observation.Outcome {
	e.threads.enterTarget()
	defer e.threads.enterSuite()
	return e.sleepAndObserve(d)
}

// look observes the queue without letting time pass. It skips the expensive metrics.
func (e *Executor) look() observation.Outcome {
	e.threads.enterTarget()
	defer e.threads.enterSuite()
	return e.settle(e.observer.observe)
}

// call calls the target and converts its error to a reply. A panic is recorded, and reported when the trace ends.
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

func (e *Executor) sleepAndObserve(d time.Duration) observation.Outcome {
	if e.over() {
		return observation.Outcome{}
	}
	e.threads.sleep(d)
	return e.settle(e.observer.observeAll)
}

// settle waits until the queue is at rest, collects the result of a pop that has returned, and calls observe.
func (e *Executor) settle(observe func() *observation.Observation) (outcome observation.Outcome) {
	if e.threads.broken() {
		return outcome
	}
	synctest.Wait()
	pop, err := e.caller.Popper.Collect(e.epoch)
	e.threads.giveUp(err)
	outcome.Pop, outcome.Now = pop, time.Since(e.epoch)
	if e.caller.Closed && pop != nil && len(pop.Versions) == 0 {
		outcome.Pop = nil // A closed queue may answer a pop with nil or with an error.
	}
	if !e.over() {
		e.threads.guard(func() { outcome.After = observe() })
	}
	e.threads.giveUp(e.observer.adapterErr)
	if e.over() {
		outcome.After = nil
	}
	return outcome
}

// over reports whether the queue can take no more steps: it is closed, it has panicked, or its adapter has a bug.
func (e *Executor) over() bool { return e.caller.Closed || e.threads.broken() }

// maxLogLines is how many lines of the target's log are kept for each step.
const maxLogLines = 50

// targetLog holds the first lines that the target logs during a step. It keeps a repeated line only once.
type targetLog struct {
	mu    sync.Mutex
	lines []string
}

func (l *targetLog) add(line string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.lines) < maxLogLines && !slices.Contains(l.lines, line) {
		l.lines = append(l.lines, line)
	}
}

func (l *targetLog) take() (lines []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	lines, l.lines = l.lines, nil
	return lines
}
