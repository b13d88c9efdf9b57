package interleave

import (
	"runtime"
	"slices"
)

// stop is a goroutine that is blocked in a hook until the conductor resumes it.
type stop struct {
	goroutine uint64
	what      string
	stack     []uintptr
	// site is the program counter at which the target's code stopped. It is zero if code outside the target used the lock.
	site uintptr
	// lock is the lock that the goroutine is about to take, or nil. For a read lock, writer is the write side of the mutex.
	lock, writer lock
	// resume unblocks the goroutine. The value false means that the goroutines no longer take turns.
	resume chan bool

	// The conductor sets these fields. point numbers this stop among the thread's yield points in the same function, from 1.
	thread   *thread
	location *location
	point    int
}

// newStop describes the calling goroutine. It uses no shared state, not even a cache, since synchronising would hide data races.
func newStop(what string) *stop {
	const deepest = 64
	stack := make([]uintptr, deepest)
	s := &stop{goroutine: GoroutineID(), what: what, stack: stack[:runtime.Callers(2, stack)], resume: make(chan bool)}
	for _, pc := range s.stack {
		switch function := functionAt(pc); {
		case inTarget(function):
			s.site = pc
			return s
		case !isHook(function) && what != atCall:
			return s
		}
	}
	return s
}

// outsideTarget reports whether the goroutine stopped in code that is not the target's, such as a library.
func (s *stop) outsideTarget() bool { return s.site == 0 && s.what != atStart }

// notYieldPoint reports whether the conductor resumes the goroutine without asking the plan. It does so outside the target's code,
// and for a call to the suite under a lock, since the Lock and Unlock around that call are yield points already.
func (s *stop) notYieldPoint() bool {
	return s.outsideTarget() || s.what == atCall && s.thread.held > 0
}

// outermost returns the first function of the target that the goroutine entered. It is a background goroutine's default name.
func (s *stop) outermost() string {
	for _, pc := range slices.Backward(s.stack) {
		if inTarget(functionAt(pc)) {
			return locationOf(pc).function
		}
	}
	return ""
}

func (s *stop) rank() int {
	if s.thread == nil {
		return -1
	}
	return s.thread.rank
}
