package run

import (
	"sync/atomic"
	"time"
)

const (
	// The watchdog counts polls and not elapsed time, so that suspending the machine does not look like a hang.
	pollInterval = 100 * time.Millisecond
	// suiteTimeout is how long the suite's own code, such as the model, may take over one step.
	suiteTimeout = 5 * time.Minute
)

// watchdog detects, from outside a bubble, that the bubble makes no progress. synctest does not notice a goroutine that waits for a
// mutex, so only a real clock can detect such a deadlock.
type watchdog struct {
	progress atomic.Int64
	// inSuite is true while the suite's own code runs, and false while the suite waits for the target.
	inSuite atomic.Bool
}

func (w *watchdog) noteProgress() { w.progress.Add(1) }

// enterTarget and enterSuite record whose code runs from here on, which decides the timeout and who is blamed for a hang.
func (w *watchdog) enterTarget() { w.inSuite.Store(false); w.noteProgress() }
func (w *watchdog) enterSuite()  { w.inSuite.Store(true); w.noteProgress() }

// watch returns true when finished is closed, or false once the bubble has made no progress for longer than timeout().
func (w *watchdog) watch(finished <-chan struct{}, timeout func() time.Duration) bool {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var last int64
	for stalled := time.Duration(0); stalled < timeout(); stalled += pollInterval {
		select {
		case <-finished:
			return true
		case <-ticker.C:
		}
		if progress := w.progress.Load(); progress != last {
			last, stalled = progress, 0
		}
	}
	return false
}
