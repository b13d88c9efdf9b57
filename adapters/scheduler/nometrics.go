package scheduler

import (
	"context"
	"runtime"
	"slices"
	"strings"
)

// withoutMetrics is a context that looks cancelled only to the constructors that start the scheduler's metrics loops.
//
// The two metrics recorders each poll an empty buffer every millisecond, which is 90% of the cost of advancing virtual time.
// No option turns them off, but each stops when the Done channel read by its constructor is closed.
// If Kubernetes renames those constructors, runs get slower but stay correct.
type withoutMetrics struct{ context.Context }

var metricsConstructors = []string{"/pkg/scheduler.New", "/framework/runtime.NewFramework", "/backend/cache.newCache"}

func (c withoutMetrics) Done() <-chan struct{} {
	pc, _, _, _ := runtime.Caller(1)
	caller := runtime.FuncForPC(pc).Name()
	if !slices.ContainsFunc(metricsConstructors, func(constructor string) bool { return strings.HasSuffix(caller, constructor) }) {
		return c.Context.Done()
	}
	ended := make(chan struct{})
	close(ended)
	return ended
}
