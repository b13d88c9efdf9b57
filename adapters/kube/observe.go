package kube

import (
	"maps"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/gauges"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Observer lists a queue's pods and reads kube-scheduler's real metrics. This package's adapter and package scheduler's embed it.
type Observer struct {
	minor *Minor
	queue Queue
	// signs says that the queue was configured to compute pod signatures.
	signs bool

	pending [trace.Pending + 1]basemetrics.GaugeMetric
	// rejected holds the series of scheduler_unschedulable_pods, by profile and then by plugin.
	rejected map[string]map[string]basemetrics.GaugeMetric
	// recorder buffers metric updates. Its own flush loop is stopped or asleep, so the observer flushes it.
	recorder *metrics.MetricAsyncRecorder
	readings atomic.Int64
}

// The recorder is flushed every flushEvery steps, so that updates of scheduler_inflight_events cannot overflow its buffer.
const flushEvery = 16

// NewObserver returns an observer of q. It resets kube-scheduler's global metrics, which still hold the previous trace's values.
func NewObserver(m *Minor, cfg target.Config, q queue.SchedulingQueue, recorder *metrics.MetricAsyncRecorder) *Observer {
	o := &Observer{
		minor: m, queue: Queue{q, NewLogger(cfg)}, recorder: recorder,
		rejected: map[string]map[string]basemetrics.GaugeMetric{},
	}
	pending := map[trace.Place]basemetrics.GaugeMetric{
		trace.Active:        metrics.ActivePods(),
		trace.Backoff:       metrics.BackoffPods(),
		trace.Unschedulable: metrics.UnschedulablePods(),
		trace.Gated:         metrics.GatedPods(),
	}
	if m.Groups != nil {
		maps.Copy(pending, m.Groups.PoolGauges())
		m.Groups.resetEntryMetrics()
	}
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

// List implements [target.Lister].
func (o *Observer) List() []target.Member {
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
	if o.minor.Groups != nil {
		incomplete, pending := o.minor.Groups.Waiting(o.queue)
		members = appendMembers(appendMembers(members, trace.Incomplete, incomplete), trace.Pending, pending)
	}
	return members
}

// gate says whether a parked pod is gated, and by which plugin. A member of a group is gated if its group is.
func (o *Observer) gate(pod *v1.Pod) (plugin string, gated bool) {
	info, ok := o.minor.Find(o.queue, pod)
	if !ok {
		return "", false
	}
	if o.minor.Groups != nil {
		if gated, isMember := o.minor.Groups.IsGated(o.queue, pod); isMember {
			return info.GatingPlugin, gated
		}
	}
	return info.GatingPlugin, info.Gated()
}

func appendMembers(members []target.Member, pool trace.Place, pods []*v1.Pod) []target.Member {
	for _, pod := range pods {
		members = append(members, target.Member{Name: target.NameOf(pod), Place: pool, Generation: pod.Generation})
	}
	return members
}

// InFlight implements [target.InFlightLister].
func (o *Observer) InFlight() (names []string) {
	for _, pod := range o.queue.InFlightPods() {
		names = append(names, target.NameOf(pod))
	}
	return names
}

// Nominees implements [target.NomineeLister].
func (o *Observer) Nominees(node string) (names []string) {
	for _, info := range o.minor.Nominees(o.queue, node) {
		names = append(names, target.NameOf(info.GetPod()))
	}
	return names
}

// Pending implements [target.PendingGauge]. It is called after every step, so it also does the periodic flush of the recorder.
func (o *Observer) Pending() []target.Reading {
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

// Rejected implements [target.PluginGauge].
func (o *Observer) Rejected(plugin string) (sum float64) {
	for profile := range o.rejected {
		sum += o.RejectedIn(profile, plugin)
	}
	return sum
}

// RejectedIn implements [target.ProfileGauge].
func (o *Observer) RejectedIn(profile, plugin string) float64 {
	return read(o.rejected[profile][plugin]).GetGauge().GetValue()
}

// Incoming implements [target.IncomingCounter].
func (o *Observer) Incoming() (active, backoff, parked float64) {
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

// InFlightEvents implements [target.InFlightGauge].
func (o *Observer) InFlightEvents() float64 {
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
