package conformance

import (
	"os"
	"os/signal"
	"syscall"
	"testing"

	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
	"github.com/queueconform/queueconform/target"
)

func schedulerTarget() target.Target {
	// The scheduler subscribes to a signal, and a process's first subscription cannot be made in virtual time.
	subscription := make(chan os.Signal, 1)
	signal.Notify(subscription, syscall.SIGHUP)
	signal.Stop(subscription)
	return target.Target{
		New:      newAdapter,
		Features: featureGates(),
		Traits: target.Traits{
			InFlightLimit: 1, WholeSeconds: true, LateFailures: true, FreedNodeWakes: true, PodEvents: true, Profiles: true,
			WholeGroups: true, GroupRejectionClears: groupRejectionClears,
			FailClearsNomination: true, FailKeepsPublished: failKeepsPublished,
		},
	}
}

func TestConform(t *testing.T) { props.Check(t, schedulerTarget()) }

func FuzzConform(f *testing.F) { fuzz.Run(f, schedulerTarget()) }
