package v137_test

import (
	"testing"

	"k8s.io/kubernetes/pkg/scheduler/backend/queue"

	"github.com/queueconform/queueconform/adapters/kube"
	v137 "github.com/queueconform/queueconform/adapters/kube/v137"
	"github.com/queueconform/queueconform/fuzz"
	"github.com/queueconform/queueconform/props"
)

// newQueue constructs the queue under test. To check a queue of your own, return it here.
func newQueue(options ...queue.Option) queue.SchedulingQueue {
	return kube.NewPriorityQueue(options...)
}

func TestConform(t *testing.T) { props.Check(t, v137.Target(newQueue)) }

func FuzzConform(f *testing.F) { fuzz.Run(f, v137.Target(newQueue)) }
