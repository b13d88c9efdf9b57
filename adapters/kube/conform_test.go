//go:build !scheduler && !plugins

package conformance

import (
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

func queueTarget() target.Target {
	return target.Target{
		New:      newAdapter,
		Features: featureGates(),
		Traits:   target.Traits{LateFailures: true, FailNominates: true, PodEvents: true, Profiles: true},
	}
}

func TestConform(t *testing.T) { props.Check(t, queueTarget()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, queueTarget()) }
