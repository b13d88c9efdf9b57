// Package interleave runs the calls of a batch concurrently in a synctest bubble, and decides how they interleave.
//
// A yield point is a Lock, Unlock, Wait, Signal or Broadcast in the target's code, or a call from the target to the suite while the
// target holds no lock. Package build provides yield points, by patching package sync to call this package's hooks.
//
// [Conduct] stops every goroutine at its next yield point, and resumes one at a time. A [Plan] picks which. A thread is a call or a
// background goroutine of the target, and a turn is what one thread does until another is picked.
//
// [Parallel] works without the patched package sync. It lets the calls run in parallel.
package interleave

import (
	"sync"
	"sync/atomic"
)

// Call is one of the concurrent calls of a batch. Turns refer to it by its Name.
type Call struct {
	Name string
	Run  func()
}

// lock is a sync.Mutex, or the read or write side of a sync.RWMutex.
type lock = interface {
	TryLock() bool
	Unlock()
}

// hooked is the method that the patched package sync adds to sync.Cond. internal/build/sync.go.txt defines it.
type hooked interface {
	SetHooks(acquire func(l, writer lock) bool, pass func(what string)) (goroutine func() (id uint64, bubble uintptr))
}

// goroutine returns the ids of the calling goroutine and of its bubble. It is nil in a build with no yield points.
var goroutine func() (id uint64, bubble uintptr)

func init() {
	if cond, ok := any(&sync.Cond{}).(hooked); ok {
		goroutine = cond.SetHooks(acquire, pass)
	}
}

// HasYieldPoints reports whether the build has yield points.
func HasYieldPoints() bool { return goroutine != nil }

// GoroutineID returns the id of the calling goroutine, or zero in a build with no yield points.
func GoroutineID() (id uint64) {
	if HasYieldPoints() {
		id, _ = goroutine()
	}
	return id
}

// active is the conductor of the running batch, or nil between batches.
var active atomic.Pointer[conductor]

// conducted returns the active conductor if the calling goroutine must take turns: it is in the batch's bubble, and is not the
// conductor's own goroutine. Otherwise it returns nil.
func conducted() *conductor {
	c := active.Load()
	if c == nil {
		return nil
	}
	if id, bubble := goroutine(); bubble != c.bubble || id == c.self {
		return nil
	}
	return c
}

// What a goroutine can be stopped at.
const (
	atStart     = "start"
	atLock      = "lock"
	atUnlock    = "unlock"
	atCall      = "call"
	atWait      = "wait"
	atSignal    = "signal"
	atBroadcast = "broadcast"
)

// acquire is the hook for Lock and RLock. It takes l when the goroutine's turn comes, or returns false to make package sync lock l
// as usual. For a read lock, writer is the write side of the mutex. Package run looks for the name acquire in stacks.
//
// A goroutine that blocks on a mutex keeps the bubble from coming to rest. So even outside the target's code, a goroutine that
// finds a mutex locked waits for the conductor instead.
func acquire(l, writer lock) bool {
	c := conducted()
	if c == nil {
		return false
	}
	s := newStop(atLock)
	s.lock, s.writer = l, writer
	if s.outsideTarget() && l.TryLock() {
		return true
	}
	for c.await(s) {
		if l.TryLock() {
			return true
		}
	}
	return false
}

// pass is the hook for every yield point except taking a lock. In the target's code, it blocks until the goroutine's next turn.
func pass(what string) {
	if c := conducted(); c != nil {
		if s := newStop(what); !s.outsideTarget() {
			c.await(s)
		}
	}
}

// Yield is a yield point. The suite calls it when the target calls the suite, as by reading the clock or running a fake plugin.
func Yield() { pass(atCall) }
