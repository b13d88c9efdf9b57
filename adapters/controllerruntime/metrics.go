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

// depth is the queue's own gauge, which its package does not export, and series is what that held at first.
var (
	depth, errNoDepth = gauges.Find(metrics.Registry, "workqueue_depth")
	series            = sync.OnceValue(func() prometheus.GaugeVec { return *depth.(*prometheus.GaugeVec) })
)

// resetDepth also makes every move of the gauge yield. The queue takes no clock and
// hardly logs, so calls that run at once could interleave nowhere else.
func resetDepth(yield func()) error {
	if errNoDepth != nil {
		return errNoDepth
	}
	plain, descs := series(), make(chan *prometheus.Desc, 1)
	gauges.Reset(plain)
	plain.Describe(descs)
	depth.(*prometheus.GaugeVec).MetricVec = prometheus.NewMetricVec(<-descs, func(labels ...string) prometheus.Metric {
		return yielding{plain.WithLabelValues(labels...), yield}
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

// Counts lets any key stand in the one series that the queue uses once it has seen too many priorities.
func (*adapter) Counts(r target.Reading, pod model.Rank) bool {
	return r.Label == "priority="+strconv.Itoa(int(pod.Priority)) || r.Label == "priority=exceeded_cardinality_limit"
}

func (a *adapter) Peek() { a.Pending() }
