package ops

import (
	"sync/atomic"

	"github.com/queueconform/queueconform/target"
)

// PopThenFail is a whole turn of the scheduling loop among steps that run at once: a pop, and the failure of the pod that it gets.
type PopThenFail struct {
	target.Queue
	popper  *Popper
	pod     string
	failure target.Failure
	// over says that the batch has ended, so that a later pod is the pop's alone.
	over atomic.Bool
	// failed holds what Fail returned, once it has.
	failed atomic.Pointer[error]
}

// StartPopThenFail returns a lap that fails a pod's latest version, and the call that starts it.
func (c *Caller) StartPopThenFail(pod string, failure target.Failure) (*PopThenFail, Call) {
	if latest := c.Cluster.cache.lookup(pod); latest != nil {
		failure.Pod = c.Given.Copy(latest)
	}
	lap := &PopThenFail{Queue: c.Queue, popper: c.Popper, pod: pod, failure: failure}
	return lap, c.Popper.Start(lap)
}

// Pop pops the queue, and fails the attempt if it is of the lap's pod.
func (l *PopThenFail) Pop() (*target.Attempt, error) {
	attempt, err := l.Queue.Pop()
	if err == nil && !l.over.Load() && l.concerns(attempt) {
		failErr := attempt.Fail(l.failure)
		l.failed.Store(&failErr)
	}
	return attempt, err
}

func (l *PopThenFail) concerns(a *target.Attempt) bool {
	return a != nil && a.Pod != nil && a.Fail != nil && l.failure.Pod != nil && l.popper.cluster.NameOf(a.Pod) == l.pod
}

// End follows the collection of the pop. It reports whether the attempt was failed, and with what error.
func (l *PopThenFail) End() (failed bool, err error) {
	l.over.Store(true)
	result := l.failed.Load()
	if result == nil {
		return false, nil
	}
	l.popper.End(l.pod)
	return true, *result
}
