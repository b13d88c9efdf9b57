// Package driver runs a trace on a target and on the model, and judges the differences.
package driver

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/queueconform/queueconform/internal/engine/profile"
	"github.com/queueconform/queueconform/internal/engine/rules"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// RaceReported is the id of a data race. A process cannot read its own race
// reports, so only a supervisor can replace it by the two places.
var RaceReported = rules.DataRace.ID("reported")

// Options say how to run one trace.
type Options struct {
	// Features fill in those that the trace omits.
	Features trace.Features
	// Detail asks for frames and diffs, which cost more than the run itself.
	Detail bool
	// Patience is how long a step may take before the target counts as hung. Zero is five seconds.
	Patience time.Duration
}

// Result is what came of one trace.
type Result struct {
	// Skipped says why the target could not run the trace.
	Skipped    string
	Violations []Violation
	// Idle holds the index of each step that did nothing.
	Idle   []int
	Frames []Frame
	Tally  rules.Tally
	// Abandoned says that the target is still stuck, so the process should run nothing more.
	Abandoned bool
}

// Find returns the violation with an id, or nil.
func (r *Result) Find(id string) *Violation {
	for i := range r.Violations {
		if r.Violations[i].ID == id {
			return &r.Violations[i]
		}
	}
	return nil
}

// Violation is one breach of a rule.
type Violation struct {
	ID string
	// Trace ends with the step that broke the rule, which may be one of the final drain.
	Trace trace.Trace
	// About names the pod, gauge or call that Want and Got describe.
	About, Want, Got string
	// Details is a diff, a stack, or what the target logged.
	Details string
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
	d := &Driver{target: tgt, Profile: profile.Profile{Features: tgt.Features}}
	r := d.newRun(trace.Trace{Settings: trace.DefaultSettings()}, d.Profile.Defaults(), Options{})
	var err error
	result := r.supervise(t, func() {
		if err = r.open(); err == nil {
			d.Profile, err = profile.Of(tgt, r.queue)
		}
	})
	if r.queue == nil && len(result.Violations) > 0 {
		v := result.Violations[0]
		return nil, fmt.Errorf("the target's New must return a queue, but ended in %s\n%s", v.Got, v.Details)
	}
	if raceDetector {
		d.Profile.Capabilities |= profile.RaceDetector
	}
	return d, err
}

// Run runs a trace and then drains the queue. It fails only if no queue can be constructed.
func (d *Driver) Run(t *testing.T, tr trace.Trace, opts Options) (Result, error) {
	features, lack := d.Profile.Resolve(tr, opts.Features)
	if lack != "" {
		return Result{Skipped: lack}, nil
	}
	r := d.newRun(tr, features, opts)
	var err error
	races := raceReports()
	result := r.supervise(t, func() {
		if err = r.open(); err == nil {
			r.play()
		}
	})
	if result.Abandoned {
		return result, nil
	}
	if raceDetector {
		result.Tally.Checked[rules.DataRace]++
	}
	if raceReports() > races {
		result.Violations = append(result.Violations, *r.crashOf(RaceReported, "a data race; the detector printed its stacks", ""))
	}
	if r.unexplained != nil {
		d.blameSequence(t, r, &result)
	}
	return result, err
}
