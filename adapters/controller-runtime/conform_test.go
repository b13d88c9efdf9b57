package conformance

import (
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

func queueTarget() target.Target {
	return target.Target{
		New: newAdapter,
		Traits: target.Traits{
			LateFailures: true,
			Keys: &target.KeyTraits{
				Priority:   model.HighestPriority,
				DeleteAdds: true, Parks: true, WokenKeepsTurn: true, ActiveCountsReadded: true,
			},
			MutablePriority: true,
			TieBreak:        tieBreak,
		},
	}
}

func TestConform(t *testing.T) { props.Check(t, queueTarget()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, queueTarget()) }
