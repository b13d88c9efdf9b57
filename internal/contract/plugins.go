package contract

import (
	"cmp"

	"github.com/queueconform/queueconform/trace"
)

// This file says how the five plugins of every trace answer. The model and
// the plugins that a queue is given both ask here, so they cannot disagree.

// GatePlugins are the plugins that run at PreEnqueue. The others only reject.
const GatePlugins trace.Plugins = 1<<trace.GatesPlugin | 1<<trace.HoldPlugin | 1<<trace.QuotaPlugin

// GateInputs is all that the gates read.
type GateInputs struct {
	// SchedulingGates and HoldLabel are on the object.
	SchedulingGates, HoldLabel bool
	// OverQuota is kept outside it, and changes with no event.
	OverQuota bool
}

// Closed returns the gates that refuse the pod.
func (p GateInputs) Closed() (closed trace.Plugins) {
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

// SkippingHints returns the plugins whose hints answer Skip for a pod, on a cluster event that is only
// for the pod called only: some, or with none given all. With no such name, the event is for every pod.
func SkippingHints(only string, some trace.Plugins, pod string) trace.Plugins {
	if only == "" || only == pod {
		return 0
	}
	return cmp.Or(some, trace.FakePlugins)
}

// PreHintPlugins are the plugins that have a pre-queueing hint.
const PreHintPlugins trace.Plugins = 1<<trace.FitPlugin | 1<<trace.QuotaPlugin
