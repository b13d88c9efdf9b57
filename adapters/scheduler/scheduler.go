// Package scheduler runs the whole of kube-scheduler on an API server in memory.
//
// It holds the adapter that checks the scheduler's queue together with its callers: the event handlers, the
// scheduling loop and the binding cycle. Fake plugins let a trace decide how each attempt ends.
// Start from the package for your minor release, such as scheduler/v137:
//
//	func TestConform(t *testing.T) { props.Check(t, v137.Target()) }
//
// [Harness] starts and stops the scheduler, for this adapter and for package plugintest.
package scheduler

import (
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
)

// Minor holds what differs between the minor releases of Kubernetes.
type Minor struct {
	Queue *kube.Minor
	// Plugin is [PluginUntil135] or [PluginSince136], with the release's types.
	Plugin func(Scripted) NamedPlugin
	// Groups is nil before 1.37.
	Groups *Groups
	// These two are the traits of the same names.
	FailKeepsPublished, GroupRejectionClears bool
}

// Target returns the target for this minor.
func (m Minor) Target() target.Target {
	PrepareSignals()
	return target.Target{
		New:      func(cfg target.Config) (target.Queue, error) { return newAdapter(m, cfg) },
		Features: kube.FeatureGates(),
		Traits: target.Traits{
			InFlightLimit: 1, WholeSeconds: true, LateFailures: true, FreedNodeWakes: true, PodEvents: true, Profiles: true,
			WholeGroups: true, GroupRejectionClears: m.GroupRejectionClears,
			FailClearsNomination: true, FailKeepsPublished: m.FailKeepsPublished,
		},
	}
}
