package scheduler

import (
	"context"
	"runtime"
	"slices"
	"strings"
)

// withoutMetrics is a context that has ended for the scheduler's loops that only keep metrics, and for nobody else.
//
// Its two recorders each look at an empty buffer a thousand times a second, which is nine tenths of the
// cost of letting time pass. No option reaches them: each takes its constructor's Done to stop by.
// If the constructors are renamed, runs are only slower.
type withoutMetrics struct{ context.Context }

var startersOfMetrics = []string{"/pkg/scheduler.New", "/framework/runtime.NewFramework", "/backend/cache.newCache"}

func (c withoutMetrics) Done() <-chan struct{} {
	pc, _, _, _ := runtime.Caller(1)
	caller := runtime.FuncForPC(pc).Name()
	if !slices.ContainsFunc(startersOfMetrics, func(starter string) bool { return strings.HasSuffix(caller, starter) }) {
		return c.Context.Done()
	}
	ended := make(chan struct{})
	close(ended)
	return ended
}
