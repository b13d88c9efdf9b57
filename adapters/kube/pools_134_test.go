//go:build (kube134 || kube135 || kube136) && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Pod groups, and the metrics that count one as one, came with 1.37.

type entryMetrics struct{}

func newEntryMetrics() entryMetrics { return entryMetrics{} }

func groupGauges() map[trace.Place]basemetrics.GaugeMetric { return nil }

func (o *observer) appendLooseMembers(members []target.Member) []target.Member { return members }

// gate says whether a parked pod is gated, and by which plugin.
func (o *observer) gate(pod *v1.Pod) (plugin string, gated bool) {
	info, ok := o.record(pod)
	if !ok {
		return "", false
	}
	return info.GatingPlugin, info.Gated()
}
