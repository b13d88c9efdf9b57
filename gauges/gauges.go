// Package gauges reads and resets a queue's Prometheus gauges and counters, for its adapter:
//
//	func (a adapter) Pending() []target.Reading {
//		return gauges.Read(gauges.Gauge{Metric: depth, Labels: prometheus.Labels{"name": "mine"}, Pool: trace.Active})
//	}
//
// It reads one metric and not a whole registry, since the suite asks after every step.
package gauges

import (
	"cmp"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Gauge says which series of a metric count the pods of a pool.
type Gauge struct {
	// Metric is a gauge, or a vector of them.
	Metric prometheus.Collector
	// Labels picks the series that have these values. With none, all of them count.
	Labels prometheus.Labels
	Pool   trace.Place
	// Series tells gauges apart where several count one pool. It may be empty.
	Series string
}

// Read returns a reading for each series that the gauges pick. Its Label holds the series'
// other labels that have a value, as in "priority=5,queue=a". A gauge with no series yet reads zero.
func Read(gauges ...Gauge) (readings []target.Reading) {
	for _, g := range gauges {
		first := len(readings)
		each(g.Metric, g.Labels, func(series *dto.Metric) {
			readings = append(readings, target.Reading{Series: g.Series, Pool: g.Pool, Value: value(series), Label: otherLabels(series, g.Labels)})
		})
		if len(readings) == first {
			readings = append(readings, target.Reading{Series: g.Series, Pool: g.Pool})
		}
		slices.SortFunc(readings[first:], func(a, b target.Reading) int { return cmp.Compare(a.Label, b.Label) })
	}
	return readings
}

// Sum adds up those series of a gauge or a counter that have some labels.
func Sum(metric prometheus.Collector, labels prometheus.Labels) (sum float64) {
	each(metric, labels, func(series *dto.Metric) { sum += value(series) })
	return sum
}

// Reset deletes every series of a vector, and sets a lone gauge to zero. Call it before you construct the
// queue, which may hold on to its series. It leaves a lone counter as it is: the suite only checks how that rises.
func Reset(metrics ...prometheus.Collector) {
	for _, metric := range metrics {
		switch m := metric.(type) {
		case interface{ Reset() }:
			m.Reset()
		case interface{ Set(float64) }: // The Gauge of k8s.io/component-base is no prometheus.Gauge.
			m.Set(0)
		}
	}
}

func each(metric prometheus.Collector, labels prometheus.Labels, visit func(*dto.Metric)) {
	read := func(m prometheus.Metric) {
		var series dto.Metric
		if err := m.Write(&series); err != nil {
			panic(err) // A scrape would fail too.
		}
		if has(&series, labels) {
			visit(&series)
		}
	}
	if lone, ok := metric.(prometheus.Metric); ok {
		read(lone)
		return
	}
	for m := range drain(metric.Collect) {
		read(m)
	}
}

// drain returns a channel that yields what a function sends.
func drain[T any](send func(chan<- T)) <-chan T {
	values := make(chan T, 32)
	go func() {
		defer close(values)
		send(values)
	}()
	return values
}

func has(series *dto.Metric, labels prometheus.Labels) bool {
	matching := 0
	for _, label := range series.GetLabel() {
		if want, ok := labels[label.GetName()]; ok && want == label.GetValue() {
			matching++
		}
	}
	return matching == len(labels)
}

func otherLabels(series *dto.Metric, picked prometheus.Labels) string {
	var pairs []string
	for _, label := range series.GetLabel() {
		if _, ok := picked[label.GetName()]; !ok && label.GetValue() != "" {
			pairs = append(pairs, label.GetName()+"="+label.GetValue())
		}
	}
	return strings.Join(pairs, ",")
}

// value adds the two kinds, since that which a series is not reads zero.
func value(series *dto.Metric) float64 {
	return series.GetGauge().GetValue() + series.GetCounter().GetValue()
}
