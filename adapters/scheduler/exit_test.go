package conformance

import (
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"

	"k8s.io/klog/v2"
)

// lastExit says where the scheduler has asked to end its process, until that is reported.
var lastExit atomic.Pointer[string]

// An exit ends only its goroutine, so that the worker lives on to shrink the trace.
func init() {
	klog.OsExit = func(status int) {
		exit := fmt.Sprintf("the scheduler exits with status %d, in %s", status, callerOfKlog())
		lastExit.Store(&exit)
		runtime.Goexit()
	}
}

func callerOfKlog() string {
	var counters [8]uintptr
	frames := runtime.CallersFrames(counters[:runtime.Callers(3, counters[:])])
	for {
		frame, more := frames.Next()
		if !more || !strings.HasPrefix(frame.Function, "k8s.io/klog/") {
			return frame.Function[strings.LastIndex(frame.Function, "/")+1:]
		}
	}
}

// reportExit turns an exit into a panic of the call at hand, which is a finding like any other.
func reportExit() {
	if exit := lastExit.Swap(nil); exit != nil {
		panic(*exit)
	}
}
