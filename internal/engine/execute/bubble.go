package execute

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/internal/engine/stacks"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Setup says which queue to construct, and how to watch it.
type Setup struct {
	Target target.Target
	// Own are the target's own steps.
	Own profile.OwnSteps
	// Trace gives the settings, the feature gates, the schedule and the nodes.
	Trace trace.Trace
	// Scheduler is the user's KubeSchedulerConfiguration, or "".
	Scheduler string
	// Patience is how long a step may take before the target counts as hung. Zero is five seconds.
	Patience time.Duration
}

// Run constructs a queue in a synctest bubble, lets a script take steps on it, and closes it.
// An error says that there is no verdict: no queue could be constructed, or the adapter or the suite is at fault.
//
// If the ending is Abandoned the script may still be running, and what it writes must not be read.
func Run(t *testing.T, setup Setup, script func(*Executor)) (observation.Ending, error) {
	b := &bubble{Executor: newExecutor(setup), setup: setup}
	failedBefore, races := Failed(t), raceReports()
	// A context makes its channel on first use. Made in one bubble, it would crash the next that derives a context from it.
	t.Context().Done()
	finished := make(chan struct{})
	// A goroutine of its own can be abandoned, and can take the FailNow that follows a data race.
	go func() {
		defer close(finished)
		defer b.recoverDeadlock()
		synctest.Test(t, func(*testing.T) {
			// Package testing has just looked for races since the last trace.
			forgiveRaces(t, failedBefore)
			b.failedAtStart = Failed(t)
			b.id.Store(int64(stacks.CurrentBubble()))
			b.threads.apart(func() { b.play(script) })
			b.threads.apart(b.shutDown)
			b.returned, b.failedAtEnd = true, Failed(t)
		})
	}()
	if !b.threads.watch(finished, b.patience) {
		return b.abandon()
	}
	b.ending.Panic, b.ending.Raced = b.threads.panic.Load(), raceReports() > races
	if !b.returned {
		b.failedAtEnd = Failed(t)
	}
	forgiveRaces(t, b.failedAtEnd)
	if b.failedAtEnd && !b.failedAtStart {
		b.threads.giveUp(errors.New("the adapter failed the test with t.Error"))
	}
	return b.ending, b.threads.err()
}

func newExecutor(setup Setup) *Executor {
	e := &Executor{threads: &threads{schedule: schedule{seed: setup.Trace.Schedule}}}
	nodes := nodesOf(setup.Trace)
	config := target.Config{Settings: setup.Trace.Settings, Features: setup.Trace.Features, Scheduler: setup.Scheduler, Nodes: nodes, Log: e.log.add}
	needs := kinds.TraceNeeds(setup.Trace)
	extras := caller.Extras{Namespaces: needs.Has(profile.Namespaces), SecondProfile: needs.Has(profile.Profiles)}
	setup.Target.Traits = reference.TraitsIn(setup.Trace, setup.Target.Traits)
	e.caller = caller.New(setup.Target, config, extras, e.threads)
	e.caller.Own = setup.Own
	e.observer = observer{caller: e.caller, nodes: nodes}
	e.observer.accountant = accountant{caller: e.caller, twoProfiles: extras.SecondProfile, cleared: true, sparing: needs.Has(profile.Concurrency)}
	return e
}

func nodesOf(t trace.Trace) (nodes []string) {
	add := func(node string) {
		if node != "" && !slices.Contains(nodes, node) {
			nodes = append(nodes, node)
		}
	}
	for i := range t.Steps {
		add(t.Steps[i].Node)
		for _, claim := range t.Steps[i].Expectations {
			if claim.Subject == trace.NominatedPods {
				add(claim.Name)
			}
		}
	}
	return nodes
}

// bubble is the life of one queue, from before its first step to after its last.
type bubble struct {
	*Executor
	setup  Setup
	ending observation.Ending
	// shut says that the queue has been closed, and has had time to end its goroutines.
	shut bool
	// returned says that the bubble's function got to its end. Only after that does a data race fail the test.
	returned                   bool
	failedAtStart, failedAtEnd bool
	// id is the stacks.Bubble. The watchdog reads it from outside.
	id atomic.Int64
}

func (b *bubble) identity() stacks.Bubble { return stacks.Bubble(b.id.Load()) }

// play constructs the queue, and starts the script on a whole second.
func (b *bubble) play(script func(*Executor)) {
	b.threads.guard(func() { b.threads.giveUp(b.caller.Open()) })
	if b.caller.Queue == nil {
		return
	}
	time.Sleep(time.Until(time.Now().Add(time.Second - 1).Truncate(time.Second)))
	b.epoch = time.Now()
	synctest.Wait()
	b.threads.guard(b.observer.accountant.open)
	b.threads.toScript()
	script(b.Executor)
}

// shutDown closes the queue, and gives goroutines that are asleep time to notice.
func (b *bubble) shutDown() {
	b.threads.toTarget()
	b.call(trace.Close, b.caller.Close())
	b.threads.sleep(time.Minute)
	if !b.threads.broken() {
		b.ending.PopAtClose, b.ending.PopBlocked = b.caller.Popper.Running(), b.caller.Popper.Blocked()
		synctest.Wait()
		b.ending.Given, b.ending.Changed = b.caller.Given.Inspect()
	}
	b.shut = true
}

// recoverDeadlock takes synctest's complaint that goroutines are blocked for good.
func (b *bubble) recoverDeadlock() {
	if recover() == nil || b.ending.PopBlocked || b.threads.broken() {
		return
	}
	if b.shut {
		b.ending.Leaks = leaksIn(b.identity())
	} else {
		b.ending.Hang = examine(b.identity()).hang("every goroutine blocked")
	}
}

// patience returns how long the bubble may stand still, as things are now.
func (b *bubble) patience() time.Duration {
	patience := cmp.Or(b.setup.Patience, 5*time.Second)
	switch {
	case b.threads.thinking.Load():
		return ownPatience
	case b.threads.broken():
		return min(patience, 5*lookInterval)
	default:
		return patience
	}
}

// abandon reads only what is safe to read while the bubble lives on.
func (b *bubble) abandon() (observation.Ending, error) {
	ending := observation.Ending{Abandoned: true, Panic: b.threads.panic.Load()}
	switch {
	case b.threads.thinking.Load():
		b.threads.giveUp(fmt.Errorf("a fault of the suite, not of the queue: one step took it over %s\n%s", ownPatience, examine(b.identity()).text()))
	case ending.Panic == nil:
		stuck := examine(b.identity())
		if err := stuck.excuse(); err != nil {
			b.threads.giveUp(err)
		} else {
			ending.Hang = stuck.hang("no progress")
		}
	}
	return ending, b.threads.err()
}
