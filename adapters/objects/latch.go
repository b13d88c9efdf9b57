package objects

import "sync/atomic"

// Latch is a point in a system's code at which a lag step can make a goroutine wait. The zero value is open.
type Latch struct {
	// resume is nil unless the latch is held. Closing the channel lets the paused goroutines continue.
	resume atomic.Pointer[chan struct{}]
}

// Pause waits while the latch is held, or until stopped is closed.
func (l *Latch) Pause(stopped <-chan struct{}) {
	if resume := l.resume.Load(); resume != nil {
		select {
		case <-*resume:
		case <-stopped:
		}
	}
}

// Holding reports whether the latch is held.
func (l *Latch) Holding() bool { return l.resume.Load() != nil }

// Hold makes goroutines pause until [Latch.Release] is called. It returns false if the latch was held already.
func (l *Latch) Hold() bool {
	resume := make(chan struct{})
	return l.resume.CompareAndSwap(nil, &resume)
}

// Release lets the paused goroutines continue. It returns false if the latch was not held.
func (l *Latch) Release() bool {
	resume := l.resume.Swap(nil)
	if resume != nil {
		close(*resume)
	}
	return resume != nil
}
