package run

import (
	"reflect"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/queueconform/queueconform/internal/interleave"
)

// Package testing sets the same "failed" flag for a data race and for t.Error, and never clears it. So after one known race, a
// worker could not see that its adapter has called t.Error. Package testing checks for races only when a bubble's function returns
// or t.Failed is called. This file reads the flag by reflection before that check, and clears the flag after it.

var forgivesRaces atomic.Bool

// ForgiveRaces stops data races in a trace from failing the Go test. Only a worker may call it, because conform reads the races
// from the worker's output and reports them itself.
func ForgiveRaces() { forgivesRaces.Store(true) }

// Failed is like t.Failed, but does not count the data races that package testing has yet to notice.
func Failed(t *testing.T) bool {
	if interleave.RaceReports() == 0 {
		return t.Failed()
	}
	flag, found := failedFlagOf(t)
	return found && flag.get()
}

// forgiveRaces clears the "failed" flag of a worker's test if a data race set it, and the adapter did not.
func forgiveRaces(t *testing.T, adapterFailed bool) {
	if !forgivesRaces.Load() || adapterFailed || interleave.RaceReports() == 0 {
		return
	}
	// Calling t.Failed makes package testing count every race so far, so that none of them sets the flag again later.
	if flag, found := failedFlagOf(t); found && t.Failed() {
		flag.clear()
	}
}

// failedFlag points to the unexported "failed" field of a testing.T, and to the mutex that guards it.
type failedFlag struct {
	mu     *sync.RWMutex
	failed *bool
}

// failedFlagOf returns false if a Go release has changed testing.T's private fields. The suite then cannot tell an adapter's own
// t.Error from the failure that a data race causes, and so ignores that error.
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
