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
	"strings"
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
	// Without names the kinds of step that the drain must not take.
	Without profile.Without
	// Settled are the findings of which the run wants no more, and which so are not looked into.
	Settled finding.Filter `json:"-"`
	// Compare asks for the digest of every failure. Expected holds those of a base on the same trace.
	Compare  bool
	Expected []finding.Digest
	// Unmarked spares the marks, for a run of which only the digests are wanted.
	Unmarked bool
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
	r := d.newRun(tr, opts)
	if r.invariants && !profile.PolicyFree.Has(kinds.TraceNeeds(tr)) {
		return finding.Result{Skipped: profile.BeyondInvariants}, nil
	}
	result, err := r.supervise(t, func() {
		r.playSteps()
		r.draining.Store(!r.over() && !d.Profile.Capabilities.Has(profile.Auditing))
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
		if !r.opts.Unmarked {
			v.Marks = r.marksOf(v, result)
		}
		if check.EndsTrace(*v) || r.judge.Parted() {
			result.Tally.EndedEarly, result.EndedAt = 1, max(result.EndedAt, v.Step)
		}
	}
}

func (r *run) marksOf(v *finding.Violation, result *finding.Result) (all marks.Set) {
	rule := check.Of(v.ID)
	switch {
	case rule.Located():
		return nil
	case r.Profile.Capabilities.Has(profile.Auditing):
		all = marks.OfSteps(v.Trace, result.Idle)
	case !result.Abandoned && r.history.Covers(v.Trace): // A run that was abandoned may still be writing it.
		all = r.history.Of(v.Trace, result.Idle, v.Pods)
	default:
		all = marks.Of(v.Trace, r.Profile.Traits, v.Pods)
	}
	if v.Misread {
		all = marks.NewSet(append(all, marks.WrongReading))
	}
	if rule.ByMetric {
		return marks.NewSet(append(all.Anytime(), "metric="+strings.ReplaceAll(v.About, " ", "-")))
	}
	if v.InDrain {
		return all.Anytime()
	}
	return all
}
