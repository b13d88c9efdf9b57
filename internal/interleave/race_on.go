//go:build race

package interleave

import (
	"runtime"
	"unsafe"
)

// unseen hides from the race detector how f orders goroutines. It would otherwise take every turn for a lock, and find no race.
func unseen(f func()) {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	f()
}

// handOver and takeOver tell it only that the conductor may read a stop.
func (s *stop) handOver() { runtime.RaceRelease(unsafe.Pointer(s)) }
func (s *stop) takeOver() { runtime.RaceAcquire(unsafe.Pointer(s)) }
