// Package profile works out what a target can do, what a run asks of it, and what a trace needs.
package profile

import (
	"fmt"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Profile describes a target.
type Profile struct {
	Capabilities Capability
	Features     map[trace.Feature]target.FeatureGate
	// Traits stay in the target's process, since they can hold a function.
	Traits target.Traits `json:"-"`
	// Standard says that the target declares no traits.
	Standard bool
}

// Of returns the profile of a target, given one of its queues.
func Of(t target.Target, q target.Queue) (Profile, error) {
	p := Profile{Capabilities: capabilitiesOf(q, t.Traits), Features: t.Features, Traits: t.Traits}
	p.Standard = p.Capabilities.Has(Gates|Hints|Backoff|Timeout) && t.Traits.InFlightLimit == 0 &&
		!t.Traits.ActiveCountsInFlight && !t.Traits.FailClearsNomination && t.Traits.TieBreak == 0 && t.Traits.Compare == nil
	for _, pair := range []struct {
		has, needs Capability
		name       string
	}{
		{InFlightListing, Listing, "InFlightLister"},
		{IncomingCounter, Listing, "IncomingCounter"},
		{Groups, Listing, "Grouper"},
		{Binding, Listing | Nominees, "Binder"},
		{Watch, Binding, "Scheduler"},
	} {
		if lack := p.Capabilities.Lacks(pair.needs); lack != "" && p.Capabilities.Has(pair.has) {
			return p, fmt.Errorf("%s, which a target.%s must be; add that interface's methods", lack, pair.name)
		}
	}
	return p, nil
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

// With returns the target's capabilities under some feature gates.
func (p Profile) With(features trace.Features) Capability {
	if _, gated := p.Features[trace.GenericWorkload]; gated && !features[trace.GenericWorkload] {
		return p.Capabilities &^ Groups
	}
	return p.Capabilities
}
