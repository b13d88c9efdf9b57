package ops

import (
	"sync/atomic"

	"github.com/queueconform/queueconform/target"
)

// PopThenFail wraps a queue so that a pop in a batch is followed at once by the popped pod's failure, as in the scheduling loop.
type PopThenFail struct {
	target.Queue
	popper  *Popper
	pod     string
	failure target.Failure
	// over is set when the batch has ended. A pop that returns after that is not followed by the failure.
	over atomic.Bool
	// failed holds the result of Fail. It is nil until Fail has returned.
	failed atomic.Pointer[error]
}

// StartPopThenFail prepares a pop that fails its attempt at once, if it returns the named pod. The returned call starts the pop.
func (c *Caller) StartPopThenFail(pod string, failure target.Failure) (*PopThenFail, Call) {
	if latest := c.Cluster.cache.lookup(pod); latest != nil {
		failure.Pod = c.Given.copy(latest)
	}
	wrapper := &PopThenFail{Queue: c.Queue, popper: c.Popper, pod: pod, failure: failure}
	return wrapper, c.Popper.start(wrapper)
}

// Pop pops the queue, and fails the attempt if it is for the expected pod.
func (l *PopThenFail) Pop() (*target.Attempt, error) {
	attempt, err := l.Queue.Pop()
	if err == nil && !l.over.Load() && l.concerns(attempt) {
		failErr := attempt.Fail(l.failure)
		l.failed.Store(&failErr)
	}
	return attempt, err
}

func (l *PopThenFail) concerns(a *target.Attempt) bool {
	return a != nil && a.Pod != nil && a.Fail != nil && l.failure.Pod != nil && l.popper.cluster.nameOf(a.Pod) == l.pod
}

// End reports whether the attempt was failed, and what Fail returned. Call it after [Popper.Collect].
func (l *PopThenFail) End() (failed bool, err error) {
	l.over.Store(true)
	result := l.failed.Load()
	if result == nil {
		return false, nil
	}
	l.popper.end(l.pod)
	return true, *result
}
