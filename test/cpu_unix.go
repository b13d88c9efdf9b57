//go:build unix

package test

import (
	"syscall"
	"time"
)

// cpuTime returns the CPU time that this process has used, which other load on the machine hardly affects.
func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // Getrusage fails only on bad arguments.
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
