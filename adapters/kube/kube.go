// Package kube is the adapter for kube-scheduler's scheduling queue, and for any queue that implements its SchedulingQueue interface.
//
// The queue's API changes with each minor release, so start from the package for your minor, such as kube/v137:
//
//	func TestConform(t *testing.T) { props.Check(t, v137.Target(newQueue)) }
//
// Besides [Constructor] and [NewPriorityQueue], this package exports only what those packages and the other adapters need.
// It sets the process's feature gates, metrics and klog logger, so keep the test in a package of its own.
package kube

import (
	"k8s.io/client-go/informers"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework/plugins/queuesort"

	"github.com/queueconform/queueconform/target"
)

// Constructor builds the queue under test from the options that the adapter has chosen.
type Constructor func(options ...queue.Option) queue.SchedulingQueue

// NewPriorityQueue is the [Constructor] of kube-scheduler's own queue.
func NewPriorityQueue(options ...queue.Option) queue.SchedulingQueue {
	return queue.NewPriorityQueue((&queuesort.PrioritySort{}).Less, idleInformers, options...)
}

// idleInformers are never started: the queue only takes listers from them.
var idleInformers = informers.NewSharedInformerFactory(nil, 0)

// Target returns the target for a queue of this minor.
func (m *Minor) Target(newQueue Constructor) target.Target {
	return target.Target{
		New:      func(cfg target.Config) (target.Queue, error) { return newAdapter(m, newQueue, cfg) },
		Features: FeatureGates(),
		Traits:   target.Traits{LateFailures: true, FailNominates: true, PodEvents: true, Profiles: true},
	}
}
