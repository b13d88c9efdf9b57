package plugintest

import "sync/atomic"

// latch is a point in an attempt at which a lag step can make the attempt wait.
type latch struct {
	// stopped is closed when the scheduler stops.
	stopped <-chan struct{}
	// resume is nil unless the latch is held. Closing the channel lets the paused attempts continue.
	resume atomic.Pointer[chan struct{}]
}

func (l *latch) pause() {
	if resume := l.resume.Load(); resume != nil {
		select {
		case <-*resume:
		case <-l.stopped:
		}
	}
}

func (l *latch) holding() bool { return l.resume.Load() != nil }

// hold makes attempts pause until release is called. Both methods return false if they change nothing.
func (l *latch) hold() bool {
	resume := make(chan struct{})
	return l.resume.CompareAndSwap(nil, &resume)
}

func (l *latch) release() bool {
	resume := l.resume.Swap(nil)
	if resume != nil {
		close(*resume)
	}
	return resume != nil
}
