//go:build !plugins

package conformance

import (
	"maps"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// observer reads a queue's pools and the scheduler's real metrics.
type observer struct {
	entryMetrics
	queue  queue.SchedulingQueue
	logger klog.Logger
	// signs says that the queue has been given the profiles' signers.
	signs bool //nolint:unused // No release before 1.36 reads it.

	pending [trace.Pending + 1]basemetrics.GaugeMetric
	// rejected holds the gauges by profile and plugin.
	rejected map[string]map[string]basemetrics.GaugeMetric
	// The recorder's own loop is stopped or asleep, so the observer flushes it.
	recorder *metrics.MetricAsyncRecorder
	readings atomic.Int64
}

// flushEvery keeps the recorder's buffer from filling with changes to the events in flight, of which a step makes a dozen at most.
const flushEvery = 16

// newObserver zeroes the metrics, which the last trace's queue has left behind.
func newObserver(cfg target.Config, q queue.SchedulingQueue, recorder *metrics.MetricAsyncRecorder) *observer {
	o := &observer{
		entryMetrics: newEntryMetrics(), queue: q, logger: newLogger(cfg), recorder: recorder,
		rejected: map[string]map[string]basemetrics.GaugeMetric{},
	}
	pending := map[trace.Place]basemetrics.GaugeMetric{
		trace.Active:        metrics.ActivePods(),
		trace.Backoff:       metrics.BackoffPods(),
		trace.Unschedulable: metrics.UnschedulablePods(),
		trace.Gated:         metrics.GatedPods(),
	}
	maps.Copy(pending, groupGauges())
	for pool, gauge := range pending {
		gauge.Set(0)
		o.pending[pool] = gauge
	}
	for _, profile := range cfg.Profiles() {
		o.rejected[profile.Name] = map[string]basemetrics.GaugeMetric{}
		for _, p := range profile.Plugins {
			gauge := metrics.UnschedulableReason(p.Name, profile.Name)
			gauge.Set(0)
			o.rejected[profile.Name][p.Name] = gauge
		}
	}
	metrics.SchedulerQueueIncomingPods.Reset()
	metrics.InFlightEvents.Reset()
	return o
}

func (o *observer) List() []target.Member {
	members := appendMembers(nil, trace.Active, o.queue.PodsInActiveQ())
	members = appendMembers(members, trace.Backoff, o.queue.PodsInBackoffQ())
	for _, pod := range o.queue.UnschedulablePods() {
		member := target.Member{Name: target.NameOf(pod), Place: trace.Unschedulable, Generation: pod.Generation}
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
		members = append(members, target.Member{Name: target.NameOf(pod), Place: pool, Generation: pod.Generation})
	}
	return members
}

func (o *observer) InFlight() (names []string) {
	for _, pod := range o.queue.InFlightPods() {
		names = append(names, target.NameOf(pod))
	}
	return names
}

func (o *observer) Nominees(node string) (names []string) {
	for _, info := range o.nominees(node) {
		names = append(names, target.NameOf(info.GetPod()))
	}
	return names
}

// Pending is read after every step, which makes it the clock for flushes.
func (o *observer) Pending() []target.Reading {
	if o.readings.Add(1)%flushEvery == 0 {
		o.recorder.FlushMetrics()
	}
	readings := make([]target.Reading, 0, len(o.pending))
	for pool, gauge := range o.pending {
		if gauge != nil {
			readings = append(readings, target.Reading{Pool: trace.Place(pool), Value: read(gauge).GetGauge().GetValue()})
		}
	}
	return readings
}

func (o *observer) Rejected(plugin string) (sum float64) {
	for profile := range o.rejected {
		sum += o.RejectedIn(profile, plugin)
	}
	return sum
}

func (o *observer) RejectedIn(profile, plugin string) float64 {
	return read(o.rejected[profile][plugin]).GetGauge().GetValue()
}

func (o *observer) Incoming() (active, backoff, parked float64) {
	return incoming(metrics.SchedulerQueueIncomingPods)
}

func incoming(counter prometheus.Collector) (active, backoff, parked float64) {
	sums := map[string]float64{}
	for _, series := range collect(counter) {
		sums[labelOf(series, "queue")] += series.GetCounter().GetValue()
	}
	return sums["active"], sums["backoff"], sums["unschedulable"]
}

func labelOf(series *dto.Metric, name string) string {
	for _, label := range series.GetLabel() {
		if label.GetName() == name {
			return label.GetValue()
		}
	}
	return ""
}

func (o *observer) InFlightEvents() float64 {
	o.recorder.FlushMetrics()
	return gauges.Sum(metrics.InFlightEvents, nil)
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
