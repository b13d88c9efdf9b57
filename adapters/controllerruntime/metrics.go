package controllerruntime

import (
	"strconv"
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// depth is controller-runtime's unexported workqueue_depth gauge. originalDepth returns that gauge without resetDepth's wrapper.
var (
	depth, errNoDepth = gauges.Find(metrics.Registry, "workqueue_depth")
	originalDepth     = sync.OnceValue(func() prometheus.GaugeVec { return *depth.(*prometheus.GaugeVec) })
)

// resetDepth zeroes the depth gauge, and wraps it so that every change calls yield. The queue takes no clock and rarely logs, so
// the gauge is the only place where the adapter can add yield points.
func resetDepth(yield func()) error {
	if errNoDepth != nil {
		return errNoDepth
	}
	original, descs := originalDepth(), make(chan *prometheus.Desc, 1)
	gauges.Reset(original)
	original.Describe(descs)
	depth.(*prometheus.GaugeVec).MetricVec = prometheus.NewMetricVec(<-descs, func(labels ...string) prometheus.Metric {
		return yielding{original.WithLabelValues(labels...), yield}
	})
	return nil
}

type yielding struct {
	prometheus.Gauge
	yield func()
}

func (g yielding) Inc() { g.yield(); g.Gauge.Inc() }
func (g yielding) Dec() { g.yield(); g.Gauge.Dec() }

var ourLabels = prometheus.Labels{"name": queueName, "controller": queueName}

func (a *adapter) Pending() []target.Reading {
	readings := gauges.Read(gauges.Gauge{Metric: depth, Labels: ourLabels, Pool: trace.Active, Series: "depth"})
	return append(readings, target.Reading{Series: "len", Pool: trace.Active, Value: float64(a.queue.Len())})
}

// Counts matches a series to a pod by priority. The overflow series, used after too many distinct priorities, may count any pod.
func (*adapter) Counts(r target.Reading, pod model.Rank) bool {
	return r.Label == "priority="+strconv.Itoa(int(pod.Priority)) || r.Label == "priority=exceeded_cardinality_limit"
}

func (a *adapter) Peek() { a.Pending() }
