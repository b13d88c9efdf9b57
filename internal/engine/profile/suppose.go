package profile

import (
	"slices"

	"github.com/queueconform/queueconform/model"
)

// Supposition is a trait that a target could declare, to try whether that explains a finding.
type Supposition struct {
	// Trait is its name, as a field of the target's Traits.
	Trait string
	// Rules, if set, are the only ones that it can explain.
	Rules   []string
	declare func(*model.Traits)
}

// Suppositions holds the sharper of two traits first. Those that only shape traces, such as WholeSeconds, are missing.
var Suppositions = []Supposition{
	{Trait: "NoGates", declare: func(t *model.Traits) { t.NoGates = true }},
	{Trait: "NoBackoff", declare: func(t *model.Traits) { t.NoBackoff = true }},
	{Trait: "NoTimeout", declare: func(t *model.Traits) { t.NoTimeout = true }},
	{Trait: "NoHints", declare: func(t *model.Traits) { t.NoHints = true }},
	{Trait: "DeleteWakes", declare: func(t *model.Traits) { t.DeleteWakes = true }},
	{Trait: "ActiveCountsInFlight", declare: func(t *model.Traits) { t.ActiveCountsInFlight = true }},
	{Trait: "FailClearsNomination", declare: func(t *model.Traits) { t.FailClearsNomination = true }},
	{Trait: "FailKeepsPublished", declare: func(t *model.Traits) { t.FailKeepsPublished = true }},
	{Trait: "TieBreak = ByCreation", declare: func(t *model.Traits) { t.TieBreak = model.ByCreation }},
	ofKeys("Keys", func(*model.KeyTraits) {}),
	ofKeys("Keys.Parks", func(k *model.KeyTraits) { k.Parks = true }),
	ofKeys("Keys.DeleteAdds", func(k *model.KeyTraits) { k.DeleteAdds = true }),
	ofKeys("Keys.TimerSurvivesAdd", func(k *model.KeyTraits) { k.TimerSurvivesAdd = true }),
	ofKeys("Keys.ActiveCountsReadded", func(k *model.KeyTraits) { k.ActiveCountsReadded = true }),
	ofKeys("Keys.CountsAttempts", func(k *model.KeyTraits) { k.CountsAttempts = true }),
	ofKeys("Keys.UncappedFirstBackoff", func(k *model.KeyTraits) { k.UncappedFirstBackoff = true }),
	ofKeys("Keys.Priority = LatestPriority", func(k *model.KeyTraits) { k.Priority = model.LatestPriority }),
	ofKeys("Keys.Priority = HighestPriority", func(k *model.KeyTraits) { k.Priority = model.HighestPriority }),
	ofKeys("Keys.Priority = FirstPriority", func(k *model.KeyTraits) { k.Priority = model.FirstPriority }),
	ofKeys("Keys.WokenKeepsTurn", func(k *model.KeyTraits) { k.WokenKeepsTurn = true }),
	ofKeys("Keys.SweptTimers", func(k *model.KeyTraits) { k.SweptTimers = true }),
	{Trait: "TieBreak = AnyOrder", declare: func(t *model.Traits) { t.TieBreak = model.AnyOrder }},
	// It makes every second pop do nothing, and so would seem to explain whatever needs two.
	{
		Trait: "InFlightLimit = 1", Rules: []string{"liveness/pop", "membership/in-flight", "crash/error"},
		declare: func(t *model.Traits) { t.InFlightLimit = 1 },
	},
}

func ofKeys(trait string, declare func(*model.KeyTraits)) Supposition {
	return Supposition{Trait: trait, declare: func(t *model.Traits) {
		var keys model.KeyTraits
		if t.Keys != nil {
			keys = *t.Keys
		}
		declare(&keys)
		t.Keys = &keys
	}}
}

// Supposing returns the profile that the target would have if it declared one more
// trait. It reports false if that does not go with the adapter's interfaces.
func (p Profile) Supposing(trait string) (Profile, bool) {
	Suppositions[slices.IndexFunc(Suppositions, func(s Supposition) bool { return s.Trait == trait })].declare(&p.Traits)
	for bit, d := range definitions {
		if isInterface := d.name != ""; !isInterface && !d.present(nil, p.Traits) {
			p.Capabilities &^= 1 << bit
		}
	}
	return p, p.Capabilities.Has(Objects) || p.Capabilities&ofObjects == 0
}
