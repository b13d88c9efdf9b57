package run

import (
	"sync/atomic"
	"time"
)

const (
	// The watchdog counts looks, not elapsed time, so that a suspended machine raises no alarm.
	lookInterval = 100 * time.Millisecond
	// ownPatience is how long the suite may think about one step.
	ownPatience = 5 * time.Minute
)

// watchdog notices from outside a bubble that nothing moves in it. A wait for
// a mutex is invisible to synctest, so only a real clock can see such a deadlock.
type watchdog struct {
	beats atomic.Int64
	// thinking says that the script runs, and waits for nothing of the target's.
	thinking atomic.Bool
}

func (w *watchdog) beat() { w.beats.Add(1) }

// toTarget and toScript say whose time it is from now on.
func (w *watchdog) toTarget() { w.thinking.Store(false); w.beat() }
func (w *watchdog) toScript() { w.thinking.Store(true); w.beat() }

// watch reports whether the bubble finished, rather than stood still for longer than patience returns.
func (w *watchdog) watch(finished <-chan struct{}, patience func() time.Duration) bool {
	ticker := time.NewTicker(lookInterval)
	defer ticker.Stop()
	var last int64
	for stalled := time.Duration(0); stalled < patience(); stalled += lookInterval {
		select {
		case <-finished:
			return true
		case <-ticker.C:
		}
		if beats := w.beats.Load(); beats != last {
			last, stalled = beats, 0
		}
	}
	return false
}
