package run

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Setup says which queue to construct, and how to watch it.
type Setup struct {
	Target target.Target
	// Custom are the target's own steps.
	Custom capability.CustomSteps
	// Trace gives the settings, the feature gates, the schedule and the nodes.
	Trace trace.Trace
	// Scheduler is the user's KubeSchedulerConfiguration, or "".
	Scheduler string
	// HangTimeout is how long a step may take before the target counts as hung. Zero is five seconds.
	HangTimeout time.Duration
}

// Execute constructs a queue in virtual time, lets a script take steps on it, and closes it.
// An error says that there is no verdict. If the ending is Abandoned, the script may still be running.
func Execute(t *testing.T, setup Setup, script func(*Executor)) (observation.Ending, error) {
	e := newExecutor(setup)
	return inBubble(t, e.threads, setup.HangTimeout, e, func() { script(e) })
}

func newExecutor(setup Setup) *Executor {
	e := &Executor{threads: &threads{schedule: schedule{seed: setup.Trace.Schedule}}}
	nodes := nodesOf(setup.Trace)
	config := target.Config{Settings: setup.Trace.Settings, Features: setup.Trace.Features, Scheduler: setup.Scheduler, Nodes: nodes, Log: e.log.add}
	needs := ops.TraceNeeds(setup.Trace)
	extras := ops.Extras{Namespaces: needs.Has(capability.Namespaces), SecondProfile: needs.Has(capability.Profiles)}
	setup.Target.Traits = capability.TraitsIn(setup.Trace, setup.Target.Traits)
	e.caller = ops.NewCaller(setup.Target, config, extras, e.threads)
	e.caller.Custom = setup.Custom
	e.observer = observer{caller: e.caller, nodes: nodes}
	e.observer.accountant = accountant{caller: e.caller, twoProfiles: extras.SecondProfile, cleared: true, sparing: needs.Has(capability.Concurrency)}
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

func (e *Executor) open() error { return e.caller.Open() }

func (e *Executor) begin() {
	e.epoch = time.Now()
	e.observer.accountant.open()
}

func (e *Executor) close() { _ = e.caller.Close()() } // A queue's Close returns no error.

func (e *Executor) inspect(ending *observation.Ending) {
	ending.PopAtClose, ending.PopBlocked = e.caller.Popper.Running(), e.caller.Popper.Blocked()
	synctest.Wait()
	ending.Given, ending.Changed = e.caller.Given.Inspect()
}
