//go:build unix

package test

import (
	"syscall"
	"time"
)

// cpuTime returns what this process has used, which a busy machine hardly changes.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // It fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
