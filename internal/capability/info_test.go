package capability_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
)

type (
	bareQueue struct{ target.Queue }
	lister    struct {
		target.Queue
		target.Lister
	}
	stepper struct {
		target.Queue
		target.Stepper
	}
)

func TestCapabilitiesFollowInterfacesAndTraits(t *testing.T) {
	info, err := capability.Of(target.Target{Traits: target.Traits{NoGates: true}}, lister{})
	if err != nil || info.Standard {
		t.Fatalf("standard: %t, %v", info.Standard, err)
	}
	for needs, want := range map[capability.Set]string{
		capability.Listing | capability.Backoff: "",
		capability.Listing | capability.Updates: "the adapter has no Update method (target.Updater)",
		capability.Binding:                      "the adapter has no Assume and Bind methods (target.Binder)",
		capability.Gates:                        "the target declares NoGates",
	} {
		if got := info.Capabilities.Lacks(needs); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnInvalidCustomStepIsRefused(t *testing.T) {
	for _, c := range []struct {
		queue      target.Queue
		form, want string
	}{
		{stepper{}, "", "must start with a single name"},
		{stepper{}, "add|delete q1", "must start with a single name"},
		{stepper{}, "addQueue q1", "lower-case letters"},
		{stepper{}, "add q#1", "lower-case letters"},
		{bareQueue{}, "resync", "target.Stepper"},
	} {
		if _, err := capability.Of(target.Target{Steps: []target.Step{{Form: c.form}}}, c.queue); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.form, err, c.want)
		}
	}
}
