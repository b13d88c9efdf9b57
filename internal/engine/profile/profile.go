// Package profile works out what a target can do, and what a run asks of it.
package profile

import (
	"errors"
	"time"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Profile describes a target.
type Profile struct {
	Capabilities Capability
	Features     map[trace.Feature]target.FeatureGate
	Own          OwnSteps
	// Traits stay in the target's process, since they can hold a function.
	Traits target.Traits `json:"-"`
	// Standard says that the target declares no traits.
	Standard bool
	// TakesTurns says that the build has yield points.
	TakesTurns bool
}

// Of returns the profile of a target, given one of its queues.
func Of(t target.Target, q target.Queue) (Profile, error) {
	can, err := capabilitiesOf(q, t.Traits)
	standard := can.Has(Gates|Hints|Backoff|Timeout) && t.Traits.InFlightLimit == 0 &&
		!t.Traits.ActiveCountsInFlight && !t.Traits.FailClearsNomination && !t.Traits.FailKeepsPublished &&
		!t.Traits.DeleteWakes && t.Traits.TieBreak == 0 && t.Traits.Compare == nil
	own, stepsErr := StepsOf(t)
	if can.Has(Stepping) != (len(t.Steps) > 0) {
		stepsErr = errors.New("a target has Steps if, and only if, its adapter is a target.Stepper; add what is missing")
	}
	return Profile{Capabilities: can, Features: t.Features, Own: own, Traits: t.Traits, Standard: standard}, errors.Join(err, stepsErr)
}

// Disturbed reports whether a trace is held to the invariants alone, for a step whose effect on pods no model knows.
func (p Profile) Disturbed(t trace.Trace) bool {
	return !p.Capabilities.Has(Auditing) && p.Own.disturb(t)
}

// Takes reports whether a kind of step means anything to the target. An auditor makes its pods with steps of its own.
func (p Profile) Takes(op trace.Op) bool {
	return !p.Capabilities.Has(Auditing) || op == trace.Do || op == trace.Advance
}

// Variable reports whether a known feature gate can be switched, and matters to this target.
func (p Profile) Variable(feature trace.Feature) bool {
	gate, ok := p.Features[feature]
	needs := map[trace.Feature]Capability{trace.GenericWorkload: Groups, trace.PublishNode: Binding}[feature]
	return ok && !gate.Locked && p.Capabilities.Has(needs)
}

// Defaults returns the default of each known feature gate that the target has.
func (p Profile) Defaults() trace.Features {
	features := trace.Features{}
	for _, feature := range trace.KnownFeatures() {
		if gate, ok := p.Features[feature]; ok {
			features[feature] = gate.Default
		}
	}
	return features
}

// asyncCalls has a scheduler send its writes from one queue, where a stalled one would hold up the others.
const asyncCalls trace.Feature = "SchedulerAsyncAPICalls"

// With returns the target's capabilities under some feature gates.
func (p Profile) With(features trace.Features) Capability {
	can := p.Capabilities
	if _, gated := p.Features[trace.GenericWorkload]; gated && !features[trace.GenericWorkload] {
		can &^= Groups
	}
	if async, fixed := features[asyncCalls]; async || !fixed && p.Features[asyncCalls].Default {
		can &^= Stalling
	}
	return can
}

// Hinders explains which feature gate keeps the target from some of its capabilities, or returns "".
func (p Profile) Hinders(features trace.Features, needs Capability) string {
	switch lost := needs &^ p.With(features); {
	case lost == 0:
		return ""
	case lost.Has(Groups):
		return string(trace.GenericWorkload) + " is off"
	default:
		return string(asyncCalls) + " is on"
	}
}

// SettingsNeed returns the capabilities without which a target cannot take some settings.
func SettingsNeed(s trace.Settings) Capability {
	if s.InitialBackoff%time.Second != 0 || s.MaxBackoff%time.Second != 0 {
		return FineBackoff
	}
	return 0
}
