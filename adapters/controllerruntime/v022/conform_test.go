package v022_test

import (
	"testing"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"

	"github.com/queueconform/queueconform/adapters/controllerruntime"
	v022 "github.com/queueconform/queueconform/adapters/controllerruntime/v022"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

// newQueue constructs the queue under test. To check a queue of your own, return it here.
func newQueue(name string, limiter workqueue.TypedRateLimiter[string]) priorityqueue.PriorityQueue[string] {
	return controllerruntime.NewPriorityQueue(name, limiter)
}

func TestConform(t *testing.T) { props.Check(t, v022.Target(newQueue)) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v022.Target(newQueue)) }
