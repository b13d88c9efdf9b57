//go:build race

package interleave

import (
	"runtime"
	"unsafe"
)

// hideSync runs f and hides its synchronisation from the race detector. Otherwise every change of turn would order the goroutines
// as a lock does, and the detector would find no race in the target.
func hideSync(f func()) {
	runtime.RaceDisable()
	defer runtime.RaceEnable()
	f()
}

// handOver and takeOver tell the race detector that the conductor may read a stop which another goroutine wrote.
func (s *stop) handOver() { runtime.RaceRelease(unsafe.Pointer(s)) }
func (s *stop) takeOver() { runtime.RaceAcquire(unsafe.Pointer(s)) }

// RaceReports returns how many data races the race detector has reported in this process.
func RaceReports() int { return runtime.RaceErrors() }
