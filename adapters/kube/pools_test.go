//go:build !kube134 && !kube135 && !kube136 && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"
	"k8s.io/kubernetes/pkg/scheduler/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// gate says whether a parked pod is gated, and by which plugin. A member is gated if its group is.
func (o *observer) gate(pod *v1.Pod) (plugin string, gated bool) {
	info, ok := o.record(pod)
	if !ok {
		return "", false
	}
	if pod.Spec.SchedulingGroup == nil {
		return info.GatingPlugin, info.Gated()
	}
	// A composite group's entry cannot be looked up. Only the gauges show one that is parked and not gated.
	entry, ok := o.entry(pod.Namespace, *pod.Spec.SchedulingGroup.PodGroupName)
	return info.GatingPlugin, !ok || entry.Gated()
}

func groupGauges() map[trace.Place]basemetrics.GaugeMetric {
	return map[trace.Place]basemetrics.GaugeMetric{
		trace.Incomplete: metrics.IncompletePodGroupPods(),
		trace.Pending:    metrics.PendingPodGroupPods(),
	}
}

func (o *observer) appendLooseMembers(members []target.Member) []target.Member {
	members = appendMembers(members, trace.Incomplete, o.queue.IncompletePodGroupPodsPods())
	return appendMembers(members, trace.Pending, o.queue.PendingPodGroupPods())
}

// entryMetrics holds the gauges of each pool, one for each kind of entry.
type entryMetrics map[trace.Place][]basemetrics.GaugeMetric

func newEntryMetrics() entryMetrics {
	m := entryMetrics{}
	for pool, gauge := range map[trace.Place]entryGauge{
		trace.Active: metrics.ActiveEntities, trace.Backoff: metrics.BackoffEntities,
		trace.Unschedulable: metrics.UnschedulableEntities, trace.Gated: metrics.GatedEntities,
	} {
		for i, kind := range []string{"pod", "podgroup", "compositepodgroup"} {
			m[pool] = append(m[pool], gauge.of(kind))
			m[pool][i].Set(0)
		}
	}
	metrics.SchedulerQueueIncomingEntities.Reset()
	return m
}

func (m entryMetrics) Entries() map[trace.Place]float64 {
	entries := make(map[trace.Place]float64, len(m))
	for pool, gauges := range m {
		for _, gauge := range gauges {
			entries[pool] += read(gauge).GetGauge().GetValue()
		}
	}
	return entries
}

func (entryMetrics) IncomingEntries() (active, backoff, parked float64) {
	return incoming(metrics.SchedulerQueueIncomingEntities)
}
