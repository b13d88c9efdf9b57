// Package run runs one trace on a target, in virtual time, and returns the violations.
//
// A [Runner] passes each step to an executor, which calls the target and observes it, and then passes the observation to package
// check. An executor checks nothing, and package check calls no target. That loop is in trace_run.go for a queue, and in system.go
// for a whole system.
//
// The package also detects a panic, hang or goroutine leak of the target, and parses stacks to name the function responsible.
package run

import (
	"errors"
	"fmt"
	"slices"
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
	// Features sets the feature gates that the trace does not set.
	Features trace.Features
	// Scheduler is the user's KubeSchedulerConfiguration, or "".
	Scheduler string
	// Invariants checks only the invariants, and not the whole contract.
	Invariants bool
	// Without names the types of step that the drain must not use.
	Without capability.Without
	// Ignorable matches the violations of which the caller needs no more examples. A batch with such a violation is not reordered.
	Ignorable check.Filter `json:"-"`
	// Compare asks for a [check.Digest] of every violation. Expected holds the digests that the base gave for the same trace.
	Compare  bool
	Expected []check.Digest
	// NoFacts skips computing the facts of violations, for a caller that needs only the digests.
	NoFacts bool
	// NoReordering skips running a failed batch's steps one at a time in every order, which can take a hundred runs.
	NoReordering bool
	// StopAt, if set, is the only id that the caller looks for. A whole system then saves the time that other violations would take.
	StopAt string
	// Detail asks for the state after each step, diffs and evidence files. They cost more than the run itself.
	Detail bool
	// HangTimeout is how much real time a step may take before the target counts as hung. Zero means five seconds.
	HangTimeout time.Duration
}

// wants reports whether the caller is looking for a violation, so that it is worth more runs of the trace.
func (o Options) wants(v *check.Violation) bool {
	return !o.Ignorable.Has(v) && (o.StopAt == "" || o.StopAt == v.ID)
}

// Runner runs traces on one target, one at a time.
type Runner struct {
	target target.Target
	Info   capability.Info
	rules  check.Rules
}

// New returns a runner for a target. It constructs and closes the target once, to find out its capabilities.
func New(t *testing.T, tgt target.Target) (*Runner, error) {
	switch {
	case tgt.New == nil && tgt.System == nil:
		return nil, errors.New("the target's New is nil; set it to a function that constructs your queue, or set System for a whole system")
	case tgt.New != nil && tgt.System != nil:
		return nil, errors.New("the target sets both New and System; set New for a queue, or System for a whole system")
	}
	setup := Setup{Target: tgt, Trace: trace.Trace{Settings: trace.DefaultSettings(), Features: capability.Info{Features: tgt.Features}.Defaults()}}
	describe := describeQueue
	if tgt.System != nil {
		describe = describeSystem
	}
	info, err := describe(t, setup)
	info.TakesTurns = interleave.HasYieldPoints()
	return &Runner{target: tgt, Info: info, rules: check.RulesOf(info)}, err
}

func describeQueue(t *testing.T, setup Setup) (capability.Info, error) {
	queues := make(chan target.Queue, 1)
	ending, err := Execute(t, setup, func(e *Executor) { queues <- e.caller.Queue })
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
	return fmt.Errorf("the target's New did not return: %s\n%s", crash.What, crash.Stacks)
}

// ErrNoQueue means that the target's New returned an error, as it may for settings that it does not support.
var ErrNoQueue = ops.ErrNoQueue

// Run runs a trace on a new instance of the target, and then drains it if it is a queue. An error other than [ErrNoQueue] means a
// bug in the adapter or the suite, and says nothing about the target.
func (runner *Runner) Run(t *testing.T, tr trace.Trace, opts Options) (check.Result, error) {
	features, lack := ops.Resolve(runner.Info, tr, opts.Features)
	if lack != "" {
		return check.Result{Skipped: lack}, nil
	}
	tr.Features, tr.Finding = features, ""
	if (opts.Invariants || runner.Info.InvariantsOnly(tr)) && !capability.UnderInvariants.Has(ops.TraceNeeds(tr)) {
		return check.Result{Skipped: capability.BeyondInvariants}, nil
	}
	r := runner.newRun(tr, opts)
	play := r.onQueue
	if runner.target.System != nil {
		play = r.onSystem
	}
	result, err := play(t)
	r.annotate(&result)
	if i := slices.IndexFunc(result.Violations, func(v check.Violation) bool { return v.AtEnd && !v.OnlyReading }); i >= 0 && err == nil && !result.Abandoned {
		// With a base, both sides must look for the step, or their violations would differ in it.
		if v := &result.Violations[i]; opts.Compare || opts.wants(v) {
			return runner.firstFailingPrefix(t, r, result, result.Violations[i].ID)
		}
	}
	if err == nil && !result.Abandoned && runner.target.System == nil && !opts.NoFacts {
		err = r.keepEnvironment(t, &result)
	}
	if err == nil && !result.Abandoned && r.failedBatch != nil && !opts.NoReordering {
		err = runner.retrySequentially(t, r, &result)
	}
	return result, err
}

// annotate adds the facts to each violation, and records in result whether a violation ended the trace early.
func (r *traceRun) annotate(result *check.Result) {
	for i := range result.Violations {
		v := &result.Violations[i]
		if !r.opts.NoFacts {
			v.Facts = r.factsOf(v, result)
		}
		if check.EndsTrace(*v) || r.checker.Diverged() {
			result.Tally.EndedEarly, result.EndedAt = 1, max(result.EndedAt, v.Step)
		}
	}
}

func (r *traceRun) factsOf(v *check.Violation, result *check.Result) (all check.Facts) {
	rule := r.rules.Of(v.ID)
	switch {
	case rule.Located():
		return nil
	case r.Info.System != nil:
		all = factsFromSteps(v.Trace, result.Idle)
	case !result.Abandoned && r.history.covers(v.Trace): // An abandoned bubble may still be writing the history.
		all = r.history.facts(v.Trace, result.Idle, v.Pods)
	default:
		all = factsFromModel(v.Trace, r.Info.Traits, v.Pods)
	}
	if v.OnlyReading {
		all = all.With(wrongReading)
	}
	if v.GaugeRule != "" {
		all = all.With("gauge=" + v.GaugeRule)
	}
	if rule.ByMetric {
		return all.Anytime().With("metric=" + strings.ReplaceAll(v.About, " ", "-"))
	}
	if v.InDrain || v.AtEnd && v.OnlyReading { // No search is made for the step that caused a wrong reading.
		return all.Anytime()
	}
	return all
}
