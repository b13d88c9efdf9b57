package capability

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/model/invariants"
	"github.com/queueconform/queueconform/model/keys"
	"github.com/queueconform/queueconform/trace"
)

// ContractModel returns the full model of an empty queue, for the given traits and a trace's settings and feature gates.
func ContractModel(t trace.Trace, traits model.Traits) model.Reference {
	if traits.Keys != nil {
		return keys.New(t.Settings, traits)
	}
	return model.New(t.Settings, t.Features, TraitsIn(t, traits))
}

// Model returns the model that the target is compared with in one trace. onlyInvariants is the run's --invariants flag.
func (info Info) Model(t trace.Trace, onlyInvariants bool) model.Reference {
	if !onlyInvariants && !info.InvariantsOnly(t) {
		return ContractModel(t, info.Traits)
	}
	// Without --invariants the target's traits can be trusted, so a queue of pods must still hold each pod only once.
	return invariants.New(info.Traits, info.Capabilities.Has(Listing), !onlyInvariants && info.Traits.Keys == nil)
}

// TraitsIn turns off the traits that a trace's format does not know, so that an older stored trace keeps its meaning.
func TraitsIn(t trace.Trace, traits model.Traits) model.Traits {
	traits.FreedNodeWakes = traits.FreedNodeWakes && t.Format >= 2
	return traits
}
