// Package trace defines traces and their text format.
//
// A trace is a test case: a list of steps, with the settings and feature gates of the queue that they run on.
// A step is one thing that a scheduler does to its queue, or that happens in the cluster.
// A step that does not apply in the current state does nothing, so a trace stays valid when the shrinker deletes any of its steps.
//
// docs/traces.md describes the format.
package trace

import (
	"maps"
	"slices"
	"time"
)

// [Parse] refuses a trace that exceeds any of these limits.
const (
	maxBytes      = 8 << 20
	maxSteps      = 100_000
	maxNames      = 1_000
	maxConcurrent = 8
	maxTime       = 7 * 24 * time.Hour
	maxSetting    = 365 * 24 * time.Hour
)

// Trace is a test case that can be run on any queue.
type Trace struct {
	// Format is the version of the trace format. Any value below 2 means format 1. docs/traces.md lists the differences.
	Format int
	// Finding is the id of the finding that the trace was saved for, if any.
	Finding string
	// Settings configure the queue. Start from [DefaultSettings].
	Settings Settings
	// Features holds the feature gates that the trace sets. The run chooses the values of the other feature gates.
	Features Features
	// Schedule is the random seed for interleaving concurrent steps that have no Turns.
	Schedule uint64
	Steps    []Step
}

// Len returns the number of steps, not counting expect lines.
func (t Trace) Len() int {
	n := 0
	for i := range t.Steps {
		if t.Steps[i].Op != Expect {
			n++
		}
	}
	return n
}

// Concurrent reports whether the trace has concurrent steps or turn lines.
func (t Trace) Concurrent() bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Concurrent || len(s.Turns) > 0 })
}

// HasTurns reports whether the trace has turn lines, which fix how concurrent steps interleave.
func (t Trace) HasTurns() bool {
	return slices.ContainsFunc(t.Steps, func(step Step) bool { return len(step.Turns) > 0 })
}

// Clone returns a copy with its own Steps slice and Features map. The slices inside each step are still shared.
func (t Trace) Clone() Trace {
	t.Features = maps.Clone(t.Features)
	t.Steps = slices.Clone(t.Steps)
	return t
}

// MarshalText returns the trace in the text format.
func (t Trace) MarshalText() ([]byte, error) { return t.appendTo(nil), nil }

// UnmarshalText reads a trace in the text format.
func (t *Trace) UnmarshalText(text []byte) (err error) {
	*t, err = Parse("trace", text)
	return err
}
