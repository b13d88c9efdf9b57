package contract

import (
	"cmp"

	"github.com/queueconform/queueconform/trace"
)

// This file decides how the fake plugins answer. The model and the plugins given to the queue both use it, so they cannot disagree.

// GatePlugins are the fake plugins that run at PreEnqueue. The other fake plugins only reject pods in attempts.
const GatePlugins trace.Plugins = 1<<trace.GatesPlugin | 1<<trace.HoldPlugin | 1<<trace.QuotaPlugin

// GateInputs holds everything that decides whether the gates are closed for a pod.
type GateInputs struct {
	// SchedulingGates and HoldLabel say that the pod has spec.schedulingGates and the hold label.
	SchedulingGates, HoldLabel bool
	// OverQuota closes the quota gate. It is not part of the pod object, so it changes without an event.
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

// SkippingHints returns the plugins whose hints answer Skip for a pod on the step "event ... only=ONLY by=BY".
// If only names another pod, these are the plugins in by, or all plugins if by is empty. Otherwise no hint answers Skip.
func SkippingHints(only string, by trace.Plugins, pod string) trace.Plugins {
	if only == "" || only == pod {
		return 0
	}
	return cmp.Or(by, trace.FakePlugins)
}

// PreHintPlugins are the plugins that have a pre-queueing hint.
const PreHintPlugins trace.Plugins = 1<<trace.FitPlugin | 1<<trace.QuotaPlugin
