// Package driver runs a trace: it has each step executed, has the outcome
// checked, and records what that finds.
//
// [run.take] is the whole way of one step. Its packages read best in this order:
//
//  1. model, behind the interface reference.Model, says whether the step applies and what
//     should follow (steps.go leads to each rule), and shows that as pods (view.go) and gauges (gauges.go).
//  2. kinds says which call the step makes, on the queue or on the attempt that caller has kept from a pop.
//  3. execute makes that call, and observes.
//  4. check only then has the model take the step. It compares the two, and returns a finding.Violation.
//
// [record.add] gives a violation the trace that led to it.
package driver

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/engine/caller"
	"github.com/queueconform/queueconform/internal/engine/check"
	"github.com/queueconform/queueconform/internal/engine/execute"
	"github.com/queueconform/queueconform/internal/engine/finding"
	"github.com/queueconform/queueconform/internal/engine/interleave"
	"github.com/queueconform/queueconform/internal/engine/kinds"
	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/profile"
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
	// Suppose, if set, is a trait to judge the target as if it had declared.
	Suppose string
	// Without names the kinds of step that the drain must not take.
	Without profile.Without
	// Settled are the findings of which the run wants no more, and which so are not looked into.
	Settled marks.Filter `json:"-"`
	// Hasty leaves a batch's finding as it is. Trying each order of its steps, in case one alone is to blame, can cost a hundred runs.
	Hasty bool
	// Detail asks for frames and diffs, which cost more than the run itself.
	Detail bool
	// Patience is how long a step may take before the target counts as hung. Zero is five seconds.
	Patience time.Duration
}

// Driver runs traces on one target, one at a time.
type Driver struct {
	target  target.Target
	Profile profile.Profile
}

// New constructs one queue to find out what the target can do.
func New(t *testing.T, tgt target.Target) (*Driver, error) {
	if tgt.New == nil {
		return nil, errors.New("the target's New is nil; set it to a function that constructs your queue")
	}
	header := trace.Trace{Settings: trace.DefaultSettings(), Features: profile.Profile{Features: tgt.Features}.Defaults()}
	queues := make(chan target.Queue, 1)
	ending, err := execute.Run(t, execute.Setup{Target: tgt, Trace: header}, func(e *execute.Executor) { queues <- e.Queue() })
	if err != nil {
		return nil, err
	}
	if len(queues) == 0 {
		crash := ending.Crash()
		return nil, fmt.Errorf("the target's New must return a queue, but ended in %s\n%s", crash.What, crash.Stacks)
	}
	p, err := profile.Of(tgt, <-queues)
	p.TakesTurns = interleave.Possible()
	return &Driver{target: tgt, Profile: p}, err
}

// ErrNoQueue says that the target's New failed, as it may on settings that it does not take.
var ErrNoQueue = caller.ErrNoQueue

// Run runs a trace and then drains the queue. An error other than [ErrNoQueue]
// is a fault of the adapter or of the suite, and says nothing about the queue.
func (d *Driver) Run(t *testing.T, tr trace.Trace, opts Options) (finding.Result, error) {
	features, lack := kinds.Resolve(d.Profile, tr, opts.Features)
	if lack != "" {
		return finding.Result{Skipped: lack}, nil
	}
	tr.Features, tr.Finding = features, ""
	if opts.Suppose != "" {
		supposed, ok := d.Profile.Supposing(opts.Suppose)
		if !ok {
			return finding.Result{Skipped: "the adapter cannot declare " + opts.Suppose}, nil
		}
		d = &Driver{target: d.target, Profile: supposed}
	}
	r := d.newRun(tr, opts)
	if r.invariants && !profile.PolicyFree.Has(kinds.TraceNeeds(tr)) {
		return finding.Result{Skipped: profile.BeyondInvariants}, nil
	}
	result, err := r.supervise(t, func() {
		r.playSteps()
		switch {
		case d.Profile.Capabilities.Has(profile.Auditing): // Each step ends at rest.
		case r.invariants:
			r.collect()
		default:
			r.drain()
		}
	})
	r.mark(&result)
	if err == nil && !result.Abandoned && r.unexplained != nil && !opts.Hasty {
		err = d.blameSequence(t, r, &result)
	}
	return result, err
}

// mark notes what each violation's trace is made of, and whether one cut the trace short.
func (r *run) mark(result *finding.Result) {
	for i := range result.Violations {
		v := &result.Violations[i]
		message := v.About + " " + v.Want + " " + v.Got
		switch {
		case r.Profile.Capabilities.Has(profile.Auditing) || check.Of(v.ID).Unmarked: // The id names the cause.
		case !result.Abandoned && len(r.listings) >= len(v.Trace.Steps): // A run that was abandoned may still be writing them.
			v.Marks = marks.OfListed(v.Trace, r.listings, result.Idle, message)
		default:
			v.Marks = marks.Of(v.Trace, r.Profile.Traits, message)
		}
		if check.EndsTrace(*v) || r.judge.Parted() {
			result.Tally.EndedEarly = 1
		}
	}
}
