// Package capability describes what a target can do ([Info]), and which parts of that a run checks ([Scope]).
package capability

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Info describes what a target can do. It can be sent to another process as JSON.
type Info struct {
	Capabilities Set
	Features     map[trace.Feature]target.FeatureGate
	Custom       CustomSteps
	// Traits is left out of the JSON, because it can hold a function.
	Traits target.Traits `json:"-"`
	// Standard is true if the expect lines of the corpus hold for the target, because none of its traits changes them.
	Standard bool
	// TakesTurns is true if the target was built with yield points.
	TakesTurns bool
	// System is nil if the target is a queue.
	System *System
}

// Of describes a target that is a queue. It inspects the methods of q, which is any queue that the target has constructed.
func Of(t target.Target, q target.Queue) (Info, error) {
	can, err := capabilitiesOf(q, t.Traits)
	standard := can.Has(Gates|Hints|Backoff|Timeout) && t.Traits.InFlightLimit == 0 &&
		!t.Traits.ActiveCountsInFlight && !t.Traits.FailClearsNomination && !t.Traits.FailKeepsPublished &&
		!t.Traits.DeleteWakes && t.Traits.TieBreak == 0 && t.Traits.Compare == nil &&
		!t.Traits.ErrorsPark && !t.Traits.NoParking && !t.Traits.FailsDeleted && t.Traits.Backoff == nil
	custom, stepsErr := StepsOf(t)
	if can.Has(CustomStepping) != (len(t.Steps) > 0) {
		stepsErr = errors.New("custom steps need both Target.Steps and an adapter that implements target.Stepper, but only one of the two is present")
	}
	return Info{Capabilities: can, Features: t.Features, Custom: custom, Traits: t.Traits, Standard: standard}, errors.Join(err, stepsErr)
}

// InvariantsOnly reports whether a trace can be checked only against the invariants, because a custom step in it may move pods.
func (info Info) InvariantsOnly(t trace.Trace) bool {
	return info.System == nil && info.Custom.anyNonNeutral(t)
}

// Takes reports whether the target accepts a type of step. A whole system accepts only custom steps, advance and expect.
func (info Info) Takes(op trace.Op) bool {
	return info.System == nil || op == trace.Do || op == trace.Advance || op == trace.Expect
}

// Variable reports whether a feature gate is worth varying: it is not locked, and the target has the capabilities that it affects.
func (info Info) Variable(feature trace.Feature) bool {
	featureGate, ok := info.Features[feature]
	return ok && !featureGate.Locked && (info.Capabilities.Has(featureNeeds[feature]) || info.Custom.needs(feature))
}

var featureNeeds = map[trace.Feature]Set{
	trace.GenericWorkload: Groups, trace.PublishNode: Binding, trace.CompositeGroups: Composing, trace.PreHints: Events | Hints, trace.AsyncCalls: Watch,
}

// Defaults returns the target's default for each of its feature gates that the model knows.
func (info Info) Defaults() trace.Features {
	features := trace.Features{}
	for _, feature := range trace.KnownFeatures() {
		if featureGate, ok := info.Features[feature]; ok {
			features[feature] = featureGate.Default
		}
	}
	return features
}

// capabilitiesWith returns the capabilities that the target has when its feature gates have the given values.
func (info Info) capabilitiesWith(features trace.Features) Set {
	can := info.Capabilities
	for _, r := range restrictions {
		if r.holds(info, features) {
			can &^= r.lost
		}
	}
	return can
}

// restriction says that a target loses some capabilities while a feature gate has the value in the field on.
type restriction struct {
	feature trace.Feature
	on      bool
	lost    Set
}

func (r restriction) holds(info Info, features trace.Features) bool {
	_, known := info.Features[r.feature]
	return known && features[r.feature] == r.on
}

var restrictions = []restriction{
	{trace.GenericWorkload, false, Groups | GroupUpdates | Composing},
	{trace.CompositeGroups, false, Composing},
	// With asynchronous API calls all writes go through one queue, so a stalled write would block the other writes.
	{trace.AsyncCalls, true, Stalling},
}

// DisabledBy returns a message naming the feature gate whose value disables a capability in needs, or "" if there is none.
func (info Info) DisabledBy(features trace.Features, needs Set) string {
	for _, r := range restrictions {
		switch {
		case needs&r.lost == 0 || !r.holds(info, features):
		case r.on:
			return string(r.feature) + " is on"
		default:
			return string(r.feature) + " is off"
		}
	}
	return ""
}

// Enabling returns the values that the target's variable feature gates must have to enable the capabilities in needs.
func (info Info) Enabling(needs Set) trace.Features {
	features := trace.Features{}
	for _, r := range restrictions {
		if needs&r.lost != 0 && info.Variable(r.feature) {
			features[r.feature] = !r.on
		}
	}
	return features
}

// SettingsNeed returns the capabilities that a target needs in order to run with the given settings.
func SettingsNeed(s trace.Settings) Set {
	if s.InitialBackoff%time.Second != 0 || s.MaxBackoff%time.Second != 0 {
		return FineBackoff
	}
	return 0
}

// StepNames returns every name that --without accepts for this target.
func (info Info) StepNames() (names []string) {
	for _, op := range trace.Ops() {
		names = append(names, op.String())
	}
	return append(names, info.Custom.names()...)
}

// optionsOf returns the options that --without accepts after the name of a built-in or custom step.
func (info Info) optionsOf(name string) (options []string) {
	for _, op := range trace.Ops() {
		if op.String() == name {
			return op.Options()
		}
	}
	for _, custom := range info.Custom {
		if custom.Form.Name() == name {
			for _, option := range (trace.Step{Op: trace.Do, Words: slices.Concat(custom.Form...)}).Options()[1:] {
				options = append(options, strings.TrimPrefix(option, name+":"))
			}
		}
	}
	slices.Sort(options)
	return slices.Compact(options)
}

// LacksInterface reports whether a capability in needs is missing because the adapter does not implement its interface.
func (info Info) LacksInterface(needs Set) bool {
	for bit, d := range definitions {
		if d.name != "" && needs&^info.Capabilities&(1<<bit) != 0 {
			return true
		}
	}
	return false
}
