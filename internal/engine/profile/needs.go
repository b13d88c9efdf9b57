package profile

import (
	"fmt"
	"maps"
	"time"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

var opNeeds = [trace.Expect + 1]Capability{
	trace.Update:      Updates,
	trace.Withdraw:    Withdrawal,
	trace.Gate:        Gates,
	trace.Ungate:      Gates,
	trace.Event:       Events,
	trace.Activate:    Activation,
	trace.Nominate:    Nominating | Nominees,
	trace.Assume:      Binding,
	trace.Bind:        Binding,
	trace.Restart:     Binding,
	trace.Lag:         Watch,
	trace.CatchUp:     Watch,
	trace.AddGroup:    Groups,
	trace.DeleteGroup: Groups,
	trace.EndGroup:    Groups,
	trace.Close:       Concurrency,
}

// Needs returns the capabilities that a step needs.
func Needs(step *trace.Step) Capability {
	needs := opNeeds[step.Op]
	if step.Concurrent {
		needs |= Concurrency
	}
	if step.Group != "" {
		needs |= Groups
	}
	if step.Changes.Has(trace.Gates | trace.DropGates | trace.Hold | trace.Unhold) {
		needs |= Gates
	}
	if step.Changes.Has(trace.Nominated) {
		needs |= Nominees
		if step.Op == trace.Update {
			// A target that takes no nominations from outside is that field's only writer.
			needs |= Nominating
		}
	}
	if step.Op == trace.Event && (step.Pod != "" || step.Error) {
		needs |= Hints
	}
	for _, claim := range step.Expectations {
		needs |= claimNeeds(claim)
	}
	return needs
}

func claimNeeds(claim trace.Expectation) Capability {
	switch claim.Subject {
	case trace.PendingGauge:
		return PendingGauge
	case trace.PluginGauge:
		return PluginGauge
	case trace.NominatedPods:
		return Nominees
	case trace.PublishedPods, trace.AssumedPods:
		return Binding
	}
	if claim.Want == trace.Backoff.String() {
		return Listing | Backoff
	}
	return Listing
}

func settingsNeed(s trace.Settings) Capability {
	if s.InitialBackoff%time.Second != 0 || s.MaxBackoff%time.Second != 0 {
		return FineBackoff
	}
	return 0
}

// Resolve returns the feature gates that a trace runs with: its own, then the
// run's, then the target's defaults. If the target cannot run it, lack says why.
func (p Profile) Resolve(t trace.Trace, fixed trace.Features) (features trace.Features, lack string) {
	needs := settingsNeed(t.Settings)
	for i := range t.Steps {
		needs |= Needs(&t.Steps[i])
	}
	if lack := p.Capabilities.Lacks(needs); lack != "" {
		return nil, lack
	}
	features = p.Defaults()
	if needs.Has(Groups) && p.Variable(trace.GenericWorkload) {
		features[trace.GenericWorkload] = true
	}
	maps.Copy(features, fixed)
	for feature, on := range t.Features {
		switch gate, ok := p.Features[feature]; {
		case !ok && on:
			return nil, fmt.Sprintf("the target has no feature gate %s", feature)
		case gate.Locked && gate.Default != on:
			return nil, fmt.Sprintf("the target's %s is locked to %t", feature, gate.Default)
		case ok:
			features[feature] = on
		}
	}
	switch {
	case !p.With(features).Has(needs):
		return nil, string(trace.GenericWorkload) + " is off"
	case p.exceedsInFlightLimit(t, features):
		return nil, fmt.Sprintf("the target declares an InFlightLimit of %d", p.Traits.InFlightLimit)
	}
	return features, ""
}

// exceedsInFlightLimit reports whether a trace's expect lines count on a pop that the limit would refuse.
func (p Profile) exceedsInFlightLimit(t trace.Trace, features trace.Features) bool {
	if p.Traits.InFlightLimit == 0 || t.Len() == len(t.Steps) {
		return false
	}
	unlimited := p.Traits
	unlimited.InFlightLimit = 0
	m := model.New(t.Settings, features, unlimited)
	for _, step := range t.Steps {
		if m.Play(step); len(m.Attempts()) > p.Traits.InFlightLimit {
			return true
		}
	}
	return false
}
