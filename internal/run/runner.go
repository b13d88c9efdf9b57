// Package run runs one trace on a target, in virtual time, and returns the violations.
//
// A [Runner] passes each step to an executor, which calls the target and observes it, and then
// passes the observation to package check. An executor checks nothing, and package check calls no target.
// trace.go has that loop for a queue, and system.go for a whole system.
//
// The package also notices a crash, hang or leak of the target, and reads the stacks to say where it happened.
package run

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Options say how to run one trace.
type Options struct {
	// Features fill in those that the trace omits.
	Features trace.Features
	// Scheduler is the user's KubeSchedulerConfiguration, or "".
	Scheduler string
	// Invariants holds the trace only to what any sound queue does.
	Invariants bool
	// Without names the kinds of step that the drain must not take.
	Without capability.Without
	// Settled are the findings of which the run wants no more, and which so are not looked into.
	Settled check.Filter `json:"-"`
	// Compare asks for the digest of every failure. Expected holds those of a base on the same trace.
	Compare  bool
	Expected []check.Digest
	// NoFacts spares the marks, for a run of which only the digests are wanted.
	NoFacts bool
	// NoReordering leaves a batch's finding as it is. Trying each order of its steps, in case one alone is to blame, can cost a hundred runs.
	NoReordering bool
	// Detail asks for frames and diffs, which cost more than the run itself.
	Detail bool
	// HangTimeout is how long a step may take before the target counts as hung. Zero is five seconds.
	HangTimeout time.Duration
}

// Runner runs traces on one target, one at a time.
type Runner struct {
	target target.Target
	Info   capability.Info
	rules  check.Rules
}

// New constructs the target once, to find out what it can do.
func New(t *testing.T, tgt target.Target) (*Runner, error) {
	if (tgt.New == nil) == (tgt.System == nil) {
		return nil, errors.New("the target's New is nil, or is set beside System; set New to a function that constructs your queue")
	}
	setup := Setup{Target: tgt, Trace: trace.Trace{Settings: trace.DefaultSettings(), Features: capability.Info{Features: tgt.Features}.Defaults()}}
	describe := describeQueue
	if tgt.System != nil {
		describe = describeSystem
	}
	info, err := describe(t, setup)
	info.TakesTurns = interleave.Possible()
	return &Runner{target: tgt, Info: info, rules: check.RulesOf(info)}, err
}

func describeQueue(t *testing.T, setup Setup) (capability.Info, error) {
	queues := make(chan target.Queue, 1)
	ending, err := Execute(t, setup, func(e *Executor) { queues <- e.Queue() })
	if err != nil || len(queues) == 0 {
		return capability.Info{}, failedToStart(ending, err)
	}
	return capability.Of(setup.Target, <-queues)
}

func describeSystem(t *testing.T, setup Setup) (capability.Info, error) {
	e, started := newSystemExecutor(setup), make(chan struct{}, 1)
	ending, err := inBubble(t, e.threads, 0, e, func() { started <- struct{}{} })
	if err != nil || len(started) == 0 {
		return capability.Info{}, failedToStart(ending, err)
	}
	return capability.OfSystem(setup.Target)
}

func failedToStart(ending observation.Ending, err error) error {
	if err != nil {
		return err
	}
	crash := ending.Crash()
	return fmt.Errorf("the target's New must return a queue, but ended in %s\n%s", crash.What, crash.Stacks)
}

// ErrNoQueue says that the target's New failed, as it may on settings that it does not take.
var ErrNoQueue = ops.ErrNoQueue

// Run runs a trace and then drains the queue. An error other than [ErrNoQueue]
// is a fault of the adapter or of the suite, and says nothing about the queue.
func (d *Runner) Run(t *testing.T, tr trace.Trace, opts Options) (check.Result, error) {
	features, lack := ops.Resolve(d.Info, tr, opts.Features)
	if lack != "" {
		return check.Result{Skipped: lack}, nil
	}
	tr.Features, tr.Finding = features, ""
	if (opts.Invariants || d.Info.InvariantsOnly(tr)) && !capability.PolicyFree.Has(ops.TraceNeeds(tr)) {
		return check.Result{Skipped: capability.BeyondInvariants}, nil
	}
	r := d.newRun(tr, opts)
	play := r.onQueue
	if d.target.System != nil {
		play = r.onSystem
	}
	result, err := play(t)
	r.mark(&result)
	if err == nil && !result.Abandoned && r.unexplained != nil && !opts.NoReordering {
		err = d.blameSequence(t, r, &result)
	}
	return result, err
}

// mark notes what each violation's trace is made of, and whether one cut the trace short.
func (r *traceRun) mark(result *check.Result) {
	for i := range result.Violations {
		v := &result.Violations[i]
		if !r.opts.NoFacts {
			v.Facts = r.marksOf(v, result)
		}
		if check.EndsTrace(*v) || r.checker.Diverged() {
			result.Tally.EndedEarly, result.EndedAt = 1, max(result.EndedAt, v.Step)
		}
	}
}

func (r *traceRun) marksOf(v *check.Violation, result *check.Result) (all check.Facts) {
	rule := r.rules.Of(v.ID)
	switch {
	case rule.Located():
		return nil
	case r.Info.System != nil:
		all = factsFromSteps(v.Trace, result.Idle)
	case !result.Abandoned && r.history.Covers(v.Trace): // A run that was abandoned may still be writing it.
		all = r.history.Of(v.Trace, result.Idle, v.Pods)
	default:
		all = factsFromModel(v.Trace, r.Info.Traits, v.Pods)
	}
	if v.OnlyReading {
		all = check.NewFacts(append(all, WrongReading))
	}
	if rule.ByMetric {
		return check.NewFacts(append(all.Anytime(), "metric="+strings.ReplaceAll(v.About, " ", "-")))
	}
	if v.InDrain {
		return all.Anytime()
	}
	return all
}
