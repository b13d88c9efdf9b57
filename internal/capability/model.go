package capability

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/model/invariants"
	"github.com/queueconform/queueconform/model/keys"
	"github.com/queueconform/queueconform/trace"
)

// ContractModel returns the model of an empty queue with some traits, under a trace's settings and feature gates.
func ContractModel(t trace.Trace, traits model.Traits) model.Reference {
	if traits.Keys != nil {
		return keys.New(t.Settings, traits)
	}
	return model.New(t.Settings, t.Features, TraitsIn(t, traits))
}

// Model returns the model that the target is held to in one trace. onlyInvariants is the run's option.
func (p Info) Model(t trace.Trace, onlyInvariants bool) model.Reference {
	if !onlyInvariants && !p.InvariantsOnly(t) {
		return ContractModel(t, p.Traits)
	}
	// If other traces hold the target to a contract, its traits say whether it is a queue of pods, which holds each pod once.
	return invariants.New(p.Traits, p.Capabilities.Has(Listing), !onlyInvariants && p.Traits.Keys == nil)
}

// TraitsIn returns the traits that count in a trace, so that a trace in an older format keeps its meaning.
func TraitsIn(t trace.Trace, traits model.Traits) model.Traits {
	traits.FreedNodeWakes = traits.FreedNodeWakes && t.Format >= 2
	return traits
}
