package scheduler

import (
	"fmt"
	"path"
	"runtime"
	"strings"
	"sync/atomic"

	"k8s.io/klog/v2"
)

// exit records that the scheduler tried to end the process through klog, as with klog.FlushAndExit.
type exit struct {
	status int
	// callers is the stack, starting at the function that called klog.
	callers []runtime.Frame
}

func (e exit) String() string {
	return fmt.Sprintf("the scheduler exits with status %d, in %s", e.status, e.function())
}

func (e exit) function() string { return path.Base(e.callers[0].Function) }

// CrashStack returns the stack of the exit, so that the finding names the function that called klog and not reportExit.
func (e exit) CrashStack() string {
	var stack strings.Builder
	for _, frame := range e.callers {
		fmt.Fprintf(&stack, "%s(...)\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return stack.String()
}

// lastExit holds the latest exit until reportExit takes it.
var lastExit atomic.Pointer[exit]

// An exit through klog ends only the calling goroutine, so that the worker process survives and can shrink the trace.
func init() {
	klog.OsExit = func(status int) {
		lastExit.Store(&exit{status, callersOfKlog()})
		runtime.Goexit()
	}
}

func callersOfKlog() (callers []runtime.Frame) {
	var counters [32]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters[:])])
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		if len(callers) > 0 || !more || !strings.HasPrefix(frame.Function, "k8s.io/klog/") {
			callers = append(callers, frame)
		}
	}
	return callers
}

// TakeExit returns the full name of the function in which the scheduler last tried to exit, or "". It returns each exit only once.
func TakeExit() (function string) {
	if last := lastExit.Swap(nil); last != nil {
		return last.callers[0].Function
	}
	return ""
}

// reportExit panics if the scheduler has tried to exit. The suite then reports a crash in the current step.
func reportExit() {
	if last := lastExit.Swap(nil); last != nil {
		panic(*last)
	}
}
