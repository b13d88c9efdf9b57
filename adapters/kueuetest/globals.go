package kueuetest

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-logr/logr"
	"github.com/prometheus/client_golang/prometheus"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"
	ctrlmetrics "sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/kueue/pkg/metrics"
)

// prepareGlobals silences Kueue's logs, and makes a panic in its scheduler, handlers or controllers a finding, not an exit.
var prepareGlobals = sync.OnceFunc(func() {
	ctrllog.SetLogger(logr.Discard())
	utilruntime.ErrorHandlers = nil // One of the default handlers sleeps, by the real clock's time of its last call.
	utilruntime.ReallyCrash = false
	utilruntime.PanicHandlers = []func(context.Context, any){func(_ context.Context, value any) {
		firstPanic.CompareAndSwap(nil, &kueuePanic{fmt.Sprint(value), kueueCallers()})
	}}
})

type kueuePanic struct {
	value string
	stack []runtime.Frame
}

// firstPanic is nil unless Kueue has panicked in the current trace.
var firstPanic atomic.Pointer[kueuePanic]

const kueuePackages = "sigs.k8s.io/kueue/pkg/"

// kueueCallers returns the frames of the current goroutine that are in Kueue's code, innermost first.
func kueueCallers() (stack []runtime.Frame) {
	counters := make([]uintptr, 64)
	frames := runtime.CallersFrames(counters[:runtime.Callers(0, counters)])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.HasPrefix(frame.Function, kueuePackages) {
			stack = append(stack, frame)
		}
	}
	return stack
}

// newGauges replaces Kueue's metrics with empty metrics, and returns a registry of the gauges among them.
func newGauges() prometheus.Gatherer {
	global, gauges := ctrlmetrics.Registry, gaugeRegistry{prometheus.NewRegistry()}
	defer func() { ctrlmetrics.Registry = global }()
	ctrlmetrics.Registry = gauges
	metrics.InitMetricVectors(nil)
	metrics.Register()
	return gauges
}

type gaugeRegistry struct{ *prometheus.Registry }

func (r gaugeRegistry) MustRegister(collectors ...prometheus.Collector) {
	for _, collector := range collectors {
		if _, isGauge := collector.(*prometheus.GaugeVec); isGauge {
			r.Registry.MustRegister(collector)
		}
	}
}
