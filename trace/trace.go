// Package trace defines traces and their text format.
//
// A trace is a short list of steps, with the settings and feature gates of the
// queue that they run on. A step is one thing that a scheduler does to its
// queue, or that happens around it. Every step is legal in every state: one
// that does not apply does nothing, so any step can be deleted.
//
// docs/traces.md describes the format, and package internal/run the way from a step to a finding.
package trace

import (
	"maps"
	"slices"
	"time"
)

// The limits past which [Parse] refuses a trace.
const (
	maxBytes   = 8 << 20
	maxSteps   = 100_000
	maxNames   = 1_000
	maxAtOnce  = 8
	maxTime    = 7 * 24 * time.Hour
	maxSetting = 365 * 24 * time.Hour
)

// Trace is a scenario that can be run on any queue.
type Trace struct {
	// Format is 2 for a trace of that format, whose steps may mean more: docs/traces.md says what. Less is format 1.
	Format int
	// Finding is the id of the finding that the trace was saved for, if any.
	Finding string
	// Settings configure the queue. Start from [DefaultSettings].
	Settings Settings
	// Features holds the feature gates that the trace fixes. The run decides the others.
	Features Features
	// Schedule seeds the interleaving of concurrent steps that have no Turns.
	Schedule uint64
	Steps    []Step
}

// Len counts the steps, expect lines aside.
func (t Trace) Len() int {
	n := 0
	for i := range t.Steps {
		if t.Steps[i].Op != Expect {
			n++
		}
	}
	return n
}

// Concurrent reports whether any steps run at once.
func (t Trace) Concurrent() bool {
	return slices.ContainsFunc(t.Steps, func(s Step) bool { return s.Concurrent || len(s.Turns) > 0 })
}

// HasTurns reports whether any batch says how its steps interleave.
func (t Trace) HasTurns() bool {
	return slices.ContainsFunc(t.Steps, func(step Step) bool { return len(step.Turns) > 0 })
}

// Clone returns a copy with steps and features of its own. The slices within a step stay shared.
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
