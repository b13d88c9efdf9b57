package scheduler

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"k8s.io/klog/v2"
)

// exit is a request of the scheduler to end its process.
type exit struct {
	status int
	// callers begins with the function that asked klog to exit.
	callers []runtime.Frame
}

func (e exit) String() string {
	function := e.callers[0].Function
	return fmt.Sprintf("the scheduler exits with status %d, in %s", e.status, function[strings.LastIndex(function, "/")+1:])
}

// CrashStack makes the suite place the finding in the function that asked to exit, and not in reportExit.
func (e exit) CrashStack() string {
	var stack strings.Builder
	for _, frame := range e.callers {
		fmt.Fprintf(&stack, "%s(...)\n\t%s:%d\n", frame.Function, frame.File, frame.Line)
	}
	return stack.String()
}

// lastExit holds an exit until it is reported.
var lastExit atomic.Pointer[exit]

// An exit ends only its goroutine, so that the worker lives on to shrink the trace.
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

// reportExit turns an exit into a panic of the call at hand, which is a finding like any other.
func reportExit() {
	if last := lastExit.Swap(nil); last != nil {
		panic(*last)
	}
}
