// Package scheduler runs a whole kube-scheduler against an in-memory API server.
//
// It holds the adapter that checks the scheduler's queue together with its callers: the event handlers, the
// scheduling loop and the binding cycle. Fake plugins let a trace decide how each attempt ends.
// Use the package for your minor release, such as scheduler/v137:
//
//	func TestConform(t *testing.T) { props.Check(t, v137.Target()) }
//
// [Harness] starts and stops the scheduler, for this adapter and for package plugintest.
package scheduler

import (
	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
)

// Minor holds the code and the traits that differ between minor releases of Kubernetes. Packages such as scheduler/v137 fill it in.
type Minor struct {
	Queue *kube.Minor
	// Plugin is [PluginUntil135] or [PluginSince136], with the release's types.
	Plugin func(Scripted) NamedPlugin
	// Groups is nil before 1.37.
	Groups *Groups
	// FailKeepsPublished and GroupRejectionClears are copied to the fields of [target.Traits] with the same names.
	FailKeepsPublished, GroupRejectionClears bool
}

// Target returns the target for the kube-scheduler of this minor release.
func (m Minor) Target() target.Target {
	PrepareGlobals()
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
