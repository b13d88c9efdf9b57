package conformance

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

var findDepth = sync.OnceValues(func() (gauges.Gauge, error) {
	metric, err := gauges.Find(metrics.Registry, "workqueue_depth")
	labels := prometheus.Labels{"name": queueName, "controller": queueName}
	return gauges.Gauge{Metric: metric, Labels: labels, Pool: trace.Active, Series: "depth"}, err
})

func (a *adapter) Pending() []target.Reading {
	return append(gauges.Read(a.depth), target.Reading{Series: "len", Pool: trace.Active, Value: float64(a.queue.Len())})
}

// Counts lets any key stand in the one series that the queue uses once it has seen too many priorities.
func (*adapter) Counts(series target.Reading, pod model.Rank) bool {
	return series.Label == "priority="+strconv.Itoa(int(pod.Priority)) || series.Label == "priority=exceeded_cardinality_limit"
}

func (a *adapter) Peek() { a.Pending() }
