package plugintest

import (
	"sync"

	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
)

// event is a cluster event that the scheduler sends to its queue, with the old and the new object.
type event struct {
	fwk.ClusterEvent
	before, after any
}

// recordingQueue wraps the real scheduling queue, and records the cluster events that it receives.
type recordingQueue struct {
	queue.SchedulingQueue
	mu     sync.Mutex
	events []event
}

func (q *recordingQueue) MoveAllToActiveOrBackoffQueue(logger klog.Logger, e fwk.ClusterEvent, before, after any, check queue.PreEnqueueCheck) {
	q.mu.Lock()
	q.events = append(q.events, event{e, before, after})
	q.mu.Unlock()
	q.SchedulingQueue.MoveAllToActiveOrBackoffQueue(logger, e, before, after, check)
}

// takeEvents returns the events recorded since the previous call.
func (q *recordingQueue) takeEvents() (events []event) {
	q.mu.Lock()
	defer q.mu.Unlock()
	events, q.events = q.events, nil
	return events
}
