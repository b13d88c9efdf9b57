// Package workqueue is the adapter for client-go's rate-limiting work queue, and for any queue with the same interface.
package workqueue

import (
	"k8s.io/client-go/util/workqueue"

	"github.com/queueconform/queueconform/target"
)

// Constructor builds the queue under test from the rate limiter and the configuration that the adapter supplies.
type Constructor func(workqueue.TypedRateLimiter[string], workqueue.TypedRateLimitingQueueConfig[string]) workqueue.TypedRateLimitingInterface[string]

// Target returns the target for a queue. Pass workqueue.NewTypedRateLimitingQueueWithConfig to check client-go's own queue.
func Target(newQueue Constructor) target.Target {
	return target.Target{
		New:    func(config target.Config) (target.Queue, error) { return newAdapter(newQueue, config), nil },
		Traits: target.Traits{LateFailures: true, Keys: &target.KeyTraits{DeleteAdds: true, TimerSurvivesAdd: true, ActiveCountsReadded: true}},
	}
}
