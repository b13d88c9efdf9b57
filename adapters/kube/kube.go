// Package kube is the adapter for kube-scheduler's scheduling queue, and for any queue that implements its SchedulingQueue interface.
//
// The queue's API changes with each minor release, so use the package for your release, such as kube/v137:
//
//	func TestConform(t *testing.T) { props.Check(t, v137.Target(newQueue)) }
//
// A test needs only [Constructor] and [NewPriorityQueue] from this package. The other names are for the adapters built on it.
// The adapter changes the global feature gates, metrics and klog logger, so keep the test in a package of its own.
package kube

import (
	"k8s.io/client-go/informers"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/queuesort"

	"github.com/queueconform/queueconform/target"
)

// Constructor builds the queue under test. It must apply the options, which carry the fake plugins, the clock and the settings.
type Constructor func(options ...queue.Option) queue.SchedulingQueue

// NewPriorityQueue is the [Constructor] of kube-scheduler's own queue.
func NewPriorityQueue(options ...queue.Option) queue.SchedulingQueue {
	return queue.NewPriorityQueue((&queuesort.PrioritySort{}).Less, idleInformers, options...)
}

// idleInformers is never started, because the queue only takes listers from the factory.
var idleInformers = informers.NewSharedInformerFactory(nil, 0)

// Target returns the target for a queue that is built against this minor release.
func (m *Minor) Target(newQueue Constructor) target.Target {
	return target.Target{
		New:      func(cfg target.Config) (target.Queue, error) { return newAdapter(m, newQueue, cfg) },
		Features: FeatureGates(),
		Traits:   target.Traits{LateFailures: true, FailNominates: true, PodEvents: true, Profiles: true},
	}
}
