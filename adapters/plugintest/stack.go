package plugintest

import (
	"runtime"
	"strings"
)

// stack holds the return addresses of a goroutine's callers. It tells Kubernetes' own code from a plugin's.
type stack []uintptr

func callers() stack {
	counters := make([]uintptr, 32)
	return counters[:runtime.Callers(2, counters)]
}

// include reports whether the full name of one of the functions starts with prefix.
func (s stack) include(prefix string) bool {
	frames := runtime.CallersFrames(s)
	for {
		frame, more := frames.Next()
		if found := strings.HasPrefix(frame.Function, prefix); found || !more {
			return found
		}
	}
}
