package conformance

import (
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

var kueueTarget = target.Target{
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

func TestConform(t *testing.T) { props.Check(t, kueueTarget) }

func FuzzConform(f *testing.F) { fuzz.Run(f, kueueTarget) }
