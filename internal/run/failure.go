package run

import (
	"reflect"
	"sync"
	"sync/atomic"
	"testing"
)

// Package testing has one flag for both a data race and a call of t.Error, and never clears it. A known
// race would so hide every later t.Error. Until the bubble's function returns, though, or somebody calls
// t.Failed, testing has not looked for races. This file reads the flag before then, and clears it afterwards.

var forgivesRaces atomic.Bool

// ForgiveRaces keeps a data race in a trace from leaving the test failed.
// Only a worker may call it, since its supervisor reports the races instead.
func ForgiveRaces() { forgivesRaces.Store(true) }

// Failed is like t.Failed, but does not count the data races that package testing has yet to notice.
func Failed(t *testing.T) bool {
	if raceReports() == 0 {
		return t.Failed()
	}
	flag, found := failedFlagOf(t)
	return found && flag.get()
}

// forgiveRaces leaves a worker's test failed only if its adapter has failed it.
func forgiveRaces(t *testing.T, adapterFailed bool) {
	if !forgivesRaces.Load() || adapterFailed || raceReports() == 0 {
		return
	}
	// The call of t.Failed makes testing take note of every race so far, so that none sets the flag again.
	if flag, found := failedFlagOf(t); found && t.Failed() {
		flag.clear()
	}
}

// failedFlag points to unexported fields of a testing.T.
type failedFlag struct {
	mu     *sync.RWMutex
	failed *bool
}

// failedFlagOf finds nothing if a Go release has changed the fields. A t.Error after a race is then missed.
func failedFlagOf(t *testing.T) (flag failedFlag, found bool) {
	flag = failedFlag{fieldOf[sync.RWMutex](t, "mu"), fieldOf[bool](t, "failed")}
	return flag, flag.mu != nil && flag.failed != nil
}

func fieldOf[F sync.RWMutex | bool](t *testing.T, name string) *F {
	field := reflect.ValueOf(t).Elem().FieldByName(name)
	if !field.IsValid() || field.Type() != reflect.TypeFor[F]() {
		return nil
	}
	return (*F)(field.Addr().UnsafePointer())
}

func (f failedFlag) get() bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return *f.failed
}

func (f failedFlag) clear() {
	f.mu.Lock()
	defer f.mu.Unlock()
	*f.failed = false
}
