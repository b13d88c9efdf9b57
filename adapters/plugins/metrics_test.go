package conformance

import (
	"context"
	"runtime"
	"strings"
)

// withoutMetrics is a context that has ended for the scheduler's two recorders of metrics, and for nobody else.
//
// Each looks at its empty buffer a thousand times a second, which is nine tenths of the cost of
// letting time pass. No option reaches them: each takes its constructor's Done to stop by.
// If the constructors are renamed, runs are only slower.
type withoutMetrics struct{ context.Context }

func (c withoutMetrics) Done() <-chan struct{} {
	pc, _, _, _ := runtime.Caller(1)
	caller := runtime.FuncForPC(pc).Name()
	if !strings.HasSuffix(caller, "/pkg/scheduler.New") && !strings.HasSuffix(caller, "/framework/runtime.NewFramework") {
		return c.Context.Done()
	}
	ended := make(chan struct{})
	close(ended)
	return ended
}
