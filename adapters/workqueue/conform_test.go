package workqueue_test

import (
	"testing"

	"k8s.io/client-go/util/workqueue"

	adapter "github.com/queueconform/queueconform/adapters/workqueue"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

// newQueue constructs the queue under test. To check a queue of your own, return it here.
func newQueue(limiter workqueue.TypedRateLimiter[string], config workqueue.TypedRateLimitingQueueConfig[string]) workqueue.TypedRateLimitingInterface[string] {
	return workqueue.NewTypedRateLimitingQueueWithConfig(limiter, config)
}

func TestConform(t *testing.T) { props.Check(t, adapter.Target(newQueue)) }

func FuzzConform(f *testing.F) { fuzz.Run(f, adapter.Target(newQueue)) }
