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
	// Standard says that the target declares no trait that changes what an expect line of the corpus claims.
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
	return ok && !gate.Locked && p.Capabilities.Has(featureNeeds[feature])
}

var featureNeeds = map[trace.Feature]Capability{
	trace.GenericWorkload: Groups, trace.PublishNode: Binding, trace.CompositeGroups: Composing, trace.PreHints: Events | Hints, trace.AsyncCalls: Watch,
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

// With returns the target's capabilities under some feature gates.
func (p Profile) With(features trace.Features) Capability {
	can := p.Capabilities
	for _, h := range hindrances {
		if h.holds(p, features) {
			can &^= h.lost
		}
	}
	return can
}

// hindrance says which capabilities a target loses while a feature gate is on, or off.
type hindrance struct {
	feature trace.Feature
	on      bool
	lost    Capability
}

func (h hindrance) holds(p Profile, features trace.Features) bool {
	_, gated := p.Features[h.feature]
	return gated && features[h.feature] == h.on
}

var hindrances = []hindrance{
	{trace.GenericWorkload, false, Groups | GroupUpdates | Composing},
	{trace.CompositeGroups, false, Composing},
	// Such a scheduler sends its writes from one queue, where a stalled one would hold up the others.
	{trace.AsyncCalls, true, Stalling},
}

// Hinders explains which feature gate keeps the target from some of its capabilities, or returns "".
func (p Profile) Hinders(features trace.Features, needs Capability) string {
	for _, h := range hindrances {
		switch {
		case needs&h.lost == 0 || !h.holds(p, features):
		case h.on:
			return string(h.feature) + " is on"
		default:
			return string(h.feature) + " is off"
		}
	}
	return ""
}

// Enabling returns the values that the variable feature gates must have for some capabilities.
func (p Profile) Enabling(needs Capability) trace.Features {
	features := trace.Features{}
	for _, h := range hindrances {
		if needs&h.lost != 0 && p.Variable(h.feature) {
			features[h.feature] = !h.on
		}
	}
	return features
}

// SettingsNeed returns the capabilities without which a target cannot take some settings.
func SettingsNeed(s trace.Settings) Capability {
	if s.InitialBackoff%time.Second != 0 || s.MaxBackoff%time.Second != 0 {
		return FineBackoff
	}
	return 0
}
