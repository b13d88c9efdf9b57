// Package interleave runs calls at once in a synctest bubble, and decides how they interleave.
//
// A "yield point" is a lock, an unlock, a wait, a signal or a broadcast in the target's
// code, or a call that it makes to the suite while it holds no lock. Package
// build provides them, with a package sync that calls the hooks of this one.
//
// [Conduct] stops every goroutine at its next yield point, and lets one go on at
// a time. A [Plan] picks which. What one "thread" does until another is picked is its "turn".
//
// [Jostle] needs no such build. It leaves the calls to run in parallel.
package interleave

import (
	"sync"
	"sync/atomic"
)

// Call is one of those that run at once.
type Call struct {
	Name string
	Run  func()
}

// lock is a sync.Mutex, or one side of a sync.RWMutex.
type lock = interface {
	TryLock() bool
	Unlock()
}

// hooked is what a sync.Cond can do in a build with yield points. internal/build/sync.go.txt has the other side.
type hooked interface {
	SetHooks(acquire func(l, writer lock) bool, pass func(what string)) (goroutine func() (id uint64, bubble uintptr))
}

// goroutine identifies the calling one. It is nil in a build with no yield points.
var goroutine func() (id uint64, bubble uintptr)

func init() {
	if cond, ok := any(&sync.Cond{}).(hooked); ok {
		goroutine = cond.SetHooks(acquire, pass)
	}
}

// Possible reports whether the build has yield points.
func Possible() bool { return goroutine != nil }

// Self identifies the calling goroutine, in a build with yield points.
func Self() (id uint64) {
	if Possible() {
		id, _ = goroutine()
	}
	return id
}

// active is the conductor of the calls that are running, if any are.
var active atomic.Pointer[conductor]

// conducted returns the conductor of the calling goroutine, or nil.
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

// The kinds of yield point that the conductor tells apart.
const (
	atStart  = "start"
	atLock   = "lock"
	atUnlock = "unlock"
	atCall   = "call"
	atWait   = "wait"
)

// acquire takes a lock for a conducted goroutine, and reports whether it did. For a read lock, writer is the other side.
//
// A wait for a mutex would keep the bubble from coming to rest. So even
// outside the target's code, a goroutine waits with the conductor instead.
func acquire(l, writer lock) bool {
	c := conducted()
	if c == nil {
		return false
	}
	s := newStop(atLock)
	s.lock, s.writer = l, writer
	if s.isForeign() && l.TryLock() {
		return true
	}
	for c.await(s) {
		if l.TryLock() {
			return true
		}
	}
	return false
}

// pass stops a conducted goroutine, if it is at a yield point.
func pass(what string) {
	if c := conducted(); c != nil {
		if s := newStop(what); !s.isForeign() {
			c.await(s)
		}
	}
}

// Yield is the yield point of a call from the target to the suite.
func Yield() { pass(atCall) }
