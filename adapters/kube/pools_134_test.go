//go:build !kube137 && !plugins

package conformance

import (
	v1 "k8s.io/api/core/v1"
	basemetrics "k8s.io/component-base/metrics"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// gate says whether a parked pod is gated, and by which plugin.
func (o *observer) gate(pod *v1.Pod) (plugin string, gated bool) {
	info, ok := o.queue.GetPod(pod.Name, pod.Namespace)
	if !ok {
		return "", false
	}
	return info.GatingPlugin, info.Gated()
}

// The pools of pod groups came with 1.37.

func groupGauges() map[trace.Place]basemetrics.GaugeMetric { return nil }

func (o *observer) appendLooseMembers(members []target.Member) []target.Member { return members }
