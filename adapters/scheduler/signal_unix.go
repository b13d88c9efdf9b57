//go:build unix

package scheduler

import (
	"os/signal"
	"syscall"
)

// unsubscribeDebugger drops the subscriptions of the scheduler's cache debugger, which never ends them. Each would keep a trace's memory.
func unsubscribeDebugger() { signal.Reset(syscall.SIGUSR2) }
