// Package kueue is the adapter for Kueue's queue Manager. It drives the Manager through the event handlers of Kueue's own controllers.
package kueue

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for the queue Manager of the Kueue version in your go.mod.
func Target() target.Target {
	return target.Target{
		New:   newAdapter,
		Steps: steps,
		Traits: target.Traits{
			NoGates: true, NoHints: true, NoBackoff: true, NoTimeout: true,
			DeleteWakes:          true,
			MutablePriority:      true,
			InFlightLimit:        1,
			ActiveCountsInFlight: true,
			TieBreak:             model.ByCreation,
		},
	}
}
