package execute

import (
	"cmp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Setup says which queue to construct, and how to watch it.
type Setup struct {
	Target target.Target
	// Trace gives the settings, the feature gates, the schedule and the nodes.
	Trace trace.Trace
	// Patience is how long a step may take before the target counts as hung. Zero is five seconds.
	Patience time.Duration
	// Stacks asks for those of leaked and blocked goroutines, which are dear.
	Stacks bool
}

// Run constructs a queue in a synctest bubble, lets a script take steps on it,
// and closes it. It fails only if no queue can be constructed.
//
// If the ending is Abandoned the script may still be running, and what it writes must not be read.
func Run(t *testing.T, setup Setup, script func(*Executor)) (observation.Ending, error) {
	b := &bubble{Executor: newExecutor(setup), stacks: setup.Stacks}
	races := raceReports()
	finished := make(chan struct{})
	// A goroutine of its own can be abandoned, and can take the FailNow that follows a data race.
	go func() {
		defer close(finished)
		defer b.recoverDeadlock()
		synctest.Test(t, func(*testing.T) {
			if b.open() {
				script(b.Executor)
			}
			b.shutDown()
		})
	}()
	if !b.watch(finished, cmp.Or(setup.Patience, 5*time.Second)) {
		return b.abandon(), nil
	}
	b.ending.Panic, b.ending.Raced = b.threads.panic.Load(), raceReports() > races
	return b.ending, b.err
}

func newExecutor(setup Setup) *Executor {
	e := &Executor{threads: &threads{schedule: schedule{seed: setup.Trace.Schedule}}}
	nodes := nodesOf(setup.Trace)
	config := target.Config{Settings: setup.Trace.Settings, Features: setup.Trace.Features, Nodes: nodes, Log: e.log.add}
	e.caller = caller.New(setup.Target, config, e.threads)
	e.observer = observer{caller: e.caller, nodes: slices.Concat(nodes, []string{""})}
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
	stacks bool

	err    error
	ending observation.Ending
	// shut says that the queue has been closed, and has had time to end its goroutines.
	shut bool
}

// open constructs the queue, and starts the clock on a whole second.
func (b *bubble) open() bool {
	b.threads.guard(func() { b.err = b.caller.Open() })
	time.Sleep(time.Until(time.Now().Add(time.Second - 1).Truncate(time.Second)))
	b.epoch = time.Now()
	return b.caller.Queue != nil
}

// shutDown closes the queue, and gives goroutines that are asleep time to notice.
func (b *bubble) shutDown() {
	b.call(trace.Close, b.caller.Close())
	b.threads.sleep(time.Minute)
	if !b.threads.panicked() {
		b.ending.PopAtClose, b.ending.PopBlocked = b.caller.Popper.Running(), b.caller.Popper.Blocked()
	}
	b.shut = true
}

// recoverDeadlock takes synctest's complaint that goroutines are blocked for good.
func (b *bubble) recoverDeadlock() {
	if recover() == nil || b.ending.PopBlocked || b.threads.panicked() {
		return
	}
	crash := &observation.Crash{}
	if b.stacks {
		crash.Stacks = bubbleStacks()
	}
	if b.shut {
		crash.What, b.ending.Leak = "goroutines left after Close", crash
	} else {
		crash.What, b.ending.Hang = "every goroutine blocked", crash
	}
}

// The watchdog counts looks, not elapsed time, so that a suspended machine raises no alarm.
const lookInterval = 100 * time.Millisecond

// watch reports whether the bubble finished. A wait for a mutex is invisible to
// synctest, so only a clock outside the bubble can see such a deadlock.
func (b *bubble) watch(finished <-chan struct{}, patience time.Duration) bool {
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	var last int64
	for stalled := time.Duration(0); stalled < patience; stalled += lookInterval {
		select {
		case <-finished:
			return true
		case <-ticker.C:
		}
		if beats := b.threads.beats.Load(); beats != last {
			last, stalled = beats, 0
		}
		if b.threads.panicked() {
			// The panic may have left a lock held.
			patience = min(patience, 5*lookInterval)
		}
	}
	return false
}

// abandon reads only what is safe to read while the bubble lives on.
func (b *bubble) abandon() observation.Ending {
	if b.threads.panicked() {
		return observation.Ending{Abandoned: true, Panic: b.threads.panic.Load()}
	}
	return observation.Ending{Abandoned: true, Hang: &observation.Crash{What: "no progress", Stacks: bubbleStacks()}}
}
