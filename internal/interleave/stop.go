package interleave

import (
	"runtime"
	"slices"
)

// stop is a goroutine that waits for the conductor.
type stop struct {
	goroutine uint64
	what      string
	stack     []uintptr
	// site is the place in the stack at which the target's code stopped. It is zero for a lock that is not the target's.
	site uintptr
	// lock is the one that it is about to take, if any.
	lock, writer lock
	// resume lets it go on. False says that nobody conducts any more.
	resume chan bool

	// The rest is the conductor's, and is set at a yield point. Point counts the thread's stops in that function.
	thread *thread
	place  *place
	point  int
}

// newStop shares nothing with other goroutines, not even a cache, since that would hide their data races.
func newStop(what string) *stop {
	const deepest = 64
	stack := make([]uintptr, deepest)
	s := &stop{goroutine: Self(), what: what, stack: stack[:runtime.Callers(2, stack)], resume: make(chan bool)}
	for _, pc := range s.stack {
		switch function := functionAt(pc); {
		case isTargets(function):
			s.site = pc
			return s
		case !isHook(function) && what != atCall:
			return s
		}
	}
	return s
}

// isForeign reports whether the stop is outside the target's code.
func (s *stop) isForeign() bool { return s.site == 0 && s.what != atStart }

// isNoChoice reports whether a stop is no yield point. A call under a lock is none: the lock's own points stand for it.
func (s *stop) isNoChoice() bool { return s.isForeign() || s.what == atCall && s.thread.held > 0 }

// outermost names the goroutine by the first of the target's functions that it entered.
func (s *stop) outermost() string {
	for _, pc := range slices.Backward(s.stack) {
		if isTargets(functionAt(pc)) {
			return placeOf(pc).function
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
