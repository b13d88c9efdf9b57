// Package controllerruntime is the adapter for controller-runtime's priority queue, and for any queue with the same interface.
// For controller-runtime v0.20 to v0.22, use the Target of package controllerruntime/v022.
package controllerruntime

import (
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
)

// Constructor builds the queue under test. The queue must report controller-runtime's workqueue_depth metric under the given name.
type Constructor func(name string, limiter workqueue.TypedRateLimiter[string]) priorityqueue.PriorityQueue[string]

// NewPriorityQueue is the [Constructor] of controller-runtime's own queue.
func NewPriorityQueue(name string, limiter workqueue.TypedRateLimiter[string]) priorityqueue.PriorityQueue[string] {
	return priorityqueue.New(name, func(o *priorityqueue.Opts[string]) { o.RateLimiter = limiter })
}

// Target returns the target for a queue. The adapter can list the keys of controller-runtime's own queue only,
// so for any other type the rules that need a listing are not checked.
func Target(newQueue Constructor) target.Target {
	return target.Target{
		New: func(config target.Config) (target.Queue, error) { return newAdapter(newQueue, config) },
		Traits: target.Traits{
			LateFailures: true,
			Keys: &target.KeyTraits{
				Priority: model.HighestPriority, PriorityOf: priorityOf,
				DeleteAdds: true, Parks: true, WokenKeepsTurn: true, ActiveCountsReadded: true, ActivateBacksOff: true,
			},
			MutablePriority: true,
			// From v0.23 the queue is first in, first out among keys of equal priority.
			TieBreak: model.ByStamp,
		},
	}
}
