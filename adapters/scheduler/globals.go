package scheduler

import (
	"os"
	"os/signal"
	"syscall"
	"time"
	_ "unsafe" // For go:linkname.

	"k8s.io/apimachinery/pkg/util/wait"
	_ "k8s.io/client-go/tools/cache" // It must set noResync before PrepareGlobals does.
)

// Virtual time stands still while a goroutine waits for a channel that was made outside its synctest bubble.
// This file replaces the global channels that ordinary code waits for.

// noResync is what an informer with no resync period waits for, up to client-go 0.34. Later releases do not use it.
//
//go:linkname noResync k8s.io/client-go/tools/cache.neverExitWatch
var noResync <-chan time.Time

// PrepareGlobals must be called outside any synctest bubble, before the first [NewHarness].
func PrepareGlobals() {
	noResync = nil
	// The scheduler calls signal.Notify, and a process's first call of signal.Notify cannot be made inside a bubble.
	subscription := make(chan os.Signal, 1)
	signal.Notify(subscription, syscall.SIGHUP)
	signal.Stop(subscription)
}

// replaceNeverStop makes wait.NeverStop close when a scheduler stops, which for a real scheduler is the end of the process.
func replaceNeverStop(stopped <-chan struct{}) (restore func()) {
	earlier := wait.NeverStop
	wait.NeverStop = stopped
	return func() { wait.NeverStop = earlier }
}
