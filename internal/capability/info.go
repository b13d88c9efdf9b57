// Package capability works out what a target can do, and what a run asks of it.
package capability

import (
	"errors"
	"time"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Info describes a target.
type Info struct {
	Capabilities Set
	Features     map[trace.Feature]target.FeatureGate
	Custom       CustomSteps
	// Traits stay in the target's process, since they can hold a function.
	Traits target.Traits `json:"-"`
	// Standard says that the target declares no trait that changes what an expect line of the corpus claims.
	Standard bool
	// TakesTurns says that the build has yield points.
	TakesTurns bool
	// System is nil if the target is a queue.
	System *System
}

// Of returns the profile of a target, given one of its queues.
func Of(t target.Target, q target.Queue) (Info, error) {
	can, err := capabilitiesOf(q, t.Traits)
	standard := can.Has(Gates|Hints|Backoff|Timeout) && t.Traits.InFlightLimit == 0 &&
		!t.Traits.ActiveCountsInFlight && !t.Traits.FailClearsNomination && !t.Traits.FailKeepsPublished &&
		!t.Traits.DeleteWakes && t.Traits.TieBreak == 0 && t.Traits.Compare == nil
	own, stepsErr := StepsOf(t)
	if can.Has(CustomStepping) != (len(t.Steps) > 0) {
		stepsErr = errors.New("a target has Steps if, and only if, its adapter is a target.Stepper; add what is missing")
	}
	return Info{Capabilities: can, Features: t.Features, Custom: own, Traits: t.Traits, Standard: standard}, errors.Join(err, stepsErr)
}

// InvariantsOnly reports whether a trace is held to the invariants alone, for a step whose effect on pods no model knows.
func (p Info) InvariantsOnly(t trace.Trace) bool {
	return p.System == nil && p.Custom.disturb(t)
}

// Takes reports whether a kind of step means anything to the target. A whole system makes its pods with steps of its own.
func (p Info) Takes(op trace.Op) bool {
	return p.System == nil || op == trace.Do || op == trace.Advance
}

// Variable reports whether a known feature gate can be switched, and matters to this target.
func (p Info) Variable(feature trace.Feature) bool {
	gate, ok := p.Features[feature]
	return ok && !gate.Locked && p.Capabilities.Has(featureNeeds[feature])
}

var featureNeeds = map[trace.Feature]Set{
	trace.GenericWorkload: Groups, trace.PublishNode: Binding, trace.CompositeGroups: Composing, trace.PreHints: Events | Hints, trace.AsyncCalls: Watch,
}

// Defaults returns the default of each known feature gate that the target has.
func (p Info) Defaults() trace.Features {
	features := trace.Features{}
	for _, feature := range trace.KnownFeatures() {
		if gate, ok := p.Features[feature]; ok {
			features[feature] = gate.Default
		}
	}
	return features
}

// With returns the target's capabilities under some feature gates.
func (p Info) With(features trace.Features) Set {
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
	lost    Set
}

func (h hindrance) holds(p Info, features trace.Features) bool {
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
func (p Info) Hinders(features trace.Features, needs Set) string {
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
func (p Info) Enabling(needs Set) trace.Features {
	features := trace.Features{}
	for _, h := range hindrances {
		if needs&h.lost != 0 && p.Variable(h.feature) {
			features[h.feature] = !h.on
		}
	}
	return features
}

// SettingsNeed returns the capabilities without which a target cannot take some settings.
func SettingsNeed(s trace.Settings) Set {
	if s.InitialBackoff%time.Second != 0 || s.MaxBackoff%time.Second != 0 {
		return FineBackoff
	}
	return 0
}
