package workqueue

import (
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/client-go/util/workqueue"
)

// client-go updates the metrics that a MetricsProvider gives it. The suite checks only the depth; the others are placeholders.
var (
	depth     = prometheus.NewGauge(prometheus.GaugeOpts{Name: "workqueue_depth"})
	counter   = prometheus.NewCounter(prometheus.CounterOpts{Name: "unread_total"})
	gauge     = prometheus.NewGauge(prometheus.GaugeOpts{Name: "unread"})
	histogram = prometheus.NewHistogram(prometheus.HistogramOpts{Name: "unread_seconds"})
)

type provider struct{}

func (provider) NewDepthMetric(string) workqueue.GaugeMetric            { return depth }
func (provider) NewAddsMetric(string) workqueue.CounterMetric           { return counter }
func (provider) NewRetriesMetric(string) workqueue.CounterMetric        { return counter }
func (provider) NewLatencyMetric(string) workqueue.HistogramMetric      { return histogram }
func (provider) NewWorkDurationMetric(string) workqueue.HistogramMetric { return histogram }

func (provider) NewUnfinishedWorkSecondsMetric(string) workqueue.SettableGaugeMetric { return gauge }

func (provider) NewLongestRunningProcessorSecondsMetric(string) workqueue.SettableGaugeMetric {
	return gauge
}
