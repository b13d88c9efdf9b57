// Package gauges helps an adapter read and reset a queue's Prometheus gauges and counters, including those of
// k8s.io/component-base. For example:
//
//	func (a adapter) Pending() []target.Reading {
//		return gauges.Read(gauges.Gauge{Metric: depth, Labels: prometheus.Labels{"name": "mine"}, Pool: trace.Active})
//	}
//
// The functions read single metrics. Gathering a whole registry would be too slow, because the suite reads after every step.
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

// Gauge tells [Read] which series of a metric count the pods of a pool.
type Gauge struct {
	// Metric is a gauge or a gauge vector.
	Metric prometheus.Collector
	// Labels selects the series that have these label values. If it is empty, all series are selected.
	Labels prometheus.Labels
	// Pool is the pool whose pods the selected series count.
	Pool trace.Place
	// Series names the gauge, if several gauges count the same pool. It may be empty.
	Series string
}

// Read returns one reading for each selected series, as [target.PendingGauge] needs.
// A reading's Label holds the non-empty labels of the series that are not in [Gauge.Labels], as in "priority=5,queue=a".
// A Gauge that selects no series gives one reading of zero.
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

// Sum adds up the series of a gauge or counter that have the given label values, or all series if labels is empty.
// Use it for [target.PluginGauge], [target.IncomingCounter] and [target.InFlightGauge].
func Sum(metric prometheus.Collector, labels prometheus.Labels) (sum float64) {
	each(metric, labels, func(series *dto.Metric) { sum += value(series) })
	return sum
}

// Reset deletes every series of a vector, and sets a single gauge to zero.
// Call it in the target's New before you construct the queue, because the queue may keep references to its series.
// A single counter is left as it is: the suite only checks how it rises.
func Reset(metrics ...prometheus.Collector) {
	for _, metric := range metrics {
		switch m := metric.(type) {
		case interface{ Reset() }:
			m.Reset()
		case interface{ Set(float64) }: // Not prometheus.Gauge, which the Gauge of k8s.io/component-base does not implement.
			m.Set(0)
		}
	}
}

func each(metric prometheus.Collector, labels prometheus.Labels, visit func(*dto.Metric)) {
	read := func(m prometheus.Metric) {
		var series dto.Metric
		if err := m.Write(&series); err != nil {
			panic(err) // A real scrape would fail too.
		}
		if has(&series, labels) {
			visit(&series)
		}
	}
	if lone, ok := metric.(prometheus.Metric); ok {
		read(lone)
		return
	}
	for m := range sentBy(metric.Collect) {
		read(m)
	}
}

// sentBy runs send on a new goroutine, and returns the channel that it sends on. The channel is closed when send returns.
func sentBy[T any](send func(chan<- T)) <-chan T {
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

// value returns the value of a gauge or counter series. The getter for the other type returns zero, so the two can be added.
func value(series *dto.Metric) float64 {
	return series.GetGauge().GetValue() + series.GetCounter().GetValue()
}
