package profile

import (
	"math/bits"

	"github.com/queueconform/queueconform/target"
)

// Capability is a set of things that a target can do.
type Capability uint32

// The capabilities: one for each optional interface, and those that traits take away.
const (
	Listing Capability = 1 << iota
	InFlightListing
	Updates
	Events
	Activation
	Withdrawal
	Nominating
	Nominees
	Groups
	Binding
	Watch
	Concurrency
	PendingGauge
	PluginGauge
	IncomingCounter
	InFlightGauge
	Gates
	Hints
	Backoff
	Timeout
	FineBackoff
	RaceDetector
)

var lacking = [...]string{
	"the adapter is no target.Lister",
	"the adapter is no target.InFlightLister",
	"the adapter is no target.Updater",
	"the adapter is no target.Notifier",
	"the adapter is no target.Activator",
	"the adapter is no target.Withdrawer",
	"the adapter is no target.Nominator",
	"the adapter is no target.NomineeLister",
	"the adapter is no target.Grouper",
	"the adapter is no target.Binder",
	"the adapter is no target.Scheduler",
	"the adapter is not target.Concurrent",
	"the adapter is no target.PendingGauge",
	"the adapter is no target.PluginGauge",
	"the adapter is no target.IncomingCounter",
	"the adapter is no target.InFlightGauge",
	"the target declares NoGates",
	"the target declares NoHints",
	"the target declares NoBackoff",
	"the target declares NoTimeout",
	"the target declares WholeSeconds",
	"the build has no race detector",
}

// Has reports whether c holds all of needs.
func (c Capability) Has(needs Capability) bool { return c&needs == needs }

// Lacks explains the first of needs that c does not hold, or returns "".
func (c Capability) Lacks(needs Capability) string {
	if c.Has(needs) {
		return ""
	}
	return lacking[bits.TrailingZeros32(uint32(needs&^c))]
}

func capabilitiesOf(q target.Queue, traits target.Traits) (all Capability) {
	for c, present := range map[Capability]bool{
		Listing:         is[target.Lister](q),
		InFlightListing: is[target.InFlightLister](q),
		Updates:         is[target.Updater](q),
		Events:          is[target.Notifier](q),
		Activation:      is[target.Activator](q),
		Withdrawal:      is[target.Withdrawer](q),
		Nominating:      is[target.Nominator](q),
		Nominees:        is[target.NomineeLister](q),
		Groups:          is[target.Grouper](q),
		Binding:         is[target.Binder](q),
		Watch:           is[target.Scheduler](q),
		Concurrency:     is[target.Concurrent](q),
		PendingGauge:    is[target.PendingGauge](q),
		PluginGauge:     is[target.PluginGauge](q),
		IncomingCounter: is[target.IncomingCounter](q),
		InFlightGauge:   is[target.InFlightGauge](q),
		Gates:           !traits.NoGates,
		Hints:           !traits.NoHints,
		Backoff:         !traits.NoBackoff,
		Timeout:         !traits.NoTimeout,
		FineBackoff:     !traits.WholeSeconds,
	} {
		if present {
			all |= c
		}
	}
	return all
}

func is[I any](q target.Queue) bool {
	_, ok := q.(I)
	return ok
}
