// Package cast says how the five plugins of every trace answer. The model and
// the plugins that a queue is given both ask here, so they cannot disagree.
package cast

import "github.com/queueconform/queueconform/trace"

// Gates are the plugins that run at PreEnqueue. The others only reject.
const Gates trace.Plugins = 1<<trace.GatesPlugin | 1<<trace.HoldPlugin | 1<<trace.QuotaPlugin

// Pod is all that the gates read.
type Pod struct {
	// SchedulingGates and HoldLabel are on the object.
	SchedulingGates, HoldLabel bool
	// OverQuota is kept outside it, and changes with no event.
	OverQuota bool
}

// Closed returns the gates that refuse the pod.
func (p Pod) Closed() (closed trace.Plugins) {
	if p.SchedulingGates {
		closed |= trace.GatesPlugin.Set()
	}
	if p.HoldLabel {
		closed |= trace.HoldPlugin.Set()
	}
	if p.OverQuota {
		closed |= trace.QuotaPlugin.Set()
	}
	return closed
}

// Skips reports whether every hint answers Skip for a pod, on a cluster event
// that is only for the pod called only. With no such name, the event is for all.
func Skips(only, pod string) bool { return only != "" && only != pod }
