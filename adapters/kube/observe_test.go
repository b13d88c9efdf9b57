//go:build !plugins

package conformance

import (
	"maps"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// observer reads a queue's pools and the scheduler's real metrics.
type observer struct {
	queue    queue.SchedulingQueue
	pending  [trace.Pending + 1]basemetrics.GaugeMetric
	rejected map[string]basemetrics.GaugeMetric
}

// newObserver zeroes the metrics, which the last trace's queue has left behind.
func newObserver(q queue.SchedulingQueue) *observer {
	o := &observer{queue: q, rejected: map[string]basemetrics.GaugeMetric{}}
	gauges := map[trace.Place]basemetrics.GaugeMetric{
		trace.Active:        metrics.ActivePods(),
		trace.Backoff:       metrics.BackoffPods(),
		trace.Unschedulable: metrics.UnschedulablePods(),
		trace.Gated:         metrics.GatedPods(),
	}
	maps.Copy(gauges, groupGauges())
	for pool, gauge := range gauges {
		gauge.Set(0)
		o.pending[pool] = gauge
	}
	for _, name := range trace.Cast.Names() {
		o.rejected[name] = metrics.UnschedulableReason(name, v1.DefaultSchedulerName)
		o.rejected[name].Set(0)
	}
	metrics.SchedulerQueueIncomingPods.Reset()
	metrics.InFlightEvents.Reset()
	return o
}

func (o *observer) List() []target.Member {
	members := appendMembers(nil, trace.Active, o.queue.PodsInActiveQ())
	members = appendMembers(members, trace.Backoff, o.queue.PodsInBackoffQ())
	for _, pod := range o.queue.UnschedulablePods() {
		member := target.Member{Name: pod.Name, Place: trace.Unschedulable, Generation: pod.Generation}
		var gated bool
		if member.Gate, gated = o.gate(pod); gated {
			member.Place = trace.Gated
		}
		members = append(members, member)
	}
	return o.appendLooseMembers(members)
}

func appendMembers(members []target.Member, pool trace.Place, pods []*v1.Pod) []target.Member {
	for _, pod := range pods {
		members = append(members, target.Member{Name: pod.Name, Place: pool, Generation: pod.Generation})
	}
	return members
}

func (o *observer) InFlight() (names []string) {
	for _, pod := range o.queue.InFlightPods() {
		names = append(names, pod.Name)
	}
	return names
}

func (o *observer) Nominees(node string) (names []string) {
	for _, info := range o.queue.NominatedPodsForNode(node) {
		names = append(names, info.GetPod().Name)
	}
	return names
}

func (o *observer) Pending() []target.Reading {
	readings := make([]target.Reading, 0, len(o.pending))
	for pool, gauge := range o.pending {
		if gauge != nil {
			readings = append(readings, target.Reading{Pool: trace.Place(pool), Value: read(gauge).GetGauge().GetValue()})
		}
	}
	return readings
}

func (o *observer) Rejected(plugin string) float64 {
	return read(o.rejected[plugin]).GetGauge().GetValue()
}

func (o *observer) Incoming() (active, backoff, parked float64) {
	sums := map[string]float64{}
	for _, series := range collect(metrics.SchedulerQueueIncomingPods) {
		for _, label := range series.GetLabel() {
			if label.GetName() == "queue" {
				sums[label.GetValue()] += series.GetCounter().GetValue()
			}
		}
	}
	return sums["active"], sums["backoff"], sums["unschedulable"]
}

func (o *observer) InFlightEvents() (sum float64) {
	for _, series := range collect(metrics.InFlightEvents) {
		sum += series.GetGauge().GetValue()
	}
	return sum
}

func read(metric interface{ Write(*dto.Metric) error }) *dto.Metric {
	var out dto.Metric
	if err := metric.Write(&out); err != nil {
		panic(err)
	}
	return &out
}

func collect(vector prometheus.Collector) (all []*dto.Metric) {
	series := make(chan prometheus.Metric, 32)
	go func() {
		vector.Collect(series)
		close(series)
	}()
	for metric := range series {
		all = append(all, read(metric))
	}
	return all
}
