package scheduler

import (
	"context"

	v1 "k8s.io/api/core/v1"
	fwk "k8s.io/kube-scheduler/framework"
)

// The result types of PreFilter and PreBindPreFlight differ between minor releases, so they are type parameters in this file.

// PluginUntil135 adds PreFilter and PreBindPreFlight to a [Scripted] plugin, with the signatures of Kubernetes 1.34 and 1.35.
func PluginUntil135[Result, Extensions any](p Scripted) NamedPlugin {
	return until135[Result, Extensions]{preFilter[Result, Extensions]{p}}
}

// PluginSince136 adds PreFilter and PreBindPreFlight to a [Scripted] plugin, with the signatures of Kubernetes 1.36 and later.
func PluginSince136[Result, Extensions, PreFlight any](p Scripted) NamedPlugin {
	return since136[Result, Extensions, PreFlight]{preFilter[Result, Extensions]{p}}
}

type preFilter[Result, Extensions any] struct{ Scripted }

func (p preFilter[Result, _]) PreFilter(ctx context.Context, _ fwk.CycleState, pod *v1.Pod, _ []fwk.NodeInfo) (*Result, *fwk.Status) {
	return nil, p.awaitDecision(ctx, pod)
}

func (preFilter[_, Extensions]) PreFilterExtensions() (none Extensions) { return none }

type until135[Result, Extensions any] struct{ preFilter[Result, Extensions] }

func (until135[_, _]) PreBindPreFlight(_ context.Context, _ fwk.CycleState, _ *v1.Pod, node string) *fwk.Status {
	return preFlight(node)
}

type since136[Result, Extensions, PreFlight any] struct{ preFilter[Result, Extensions] }

func (since136[_, _, PreFlight]) PreBindPreFlight(_ context.Context, _ fwk.CycleState, _ *v1.Pod, node string) (*PreFlight, *fwk.Status) {
	return nil, preFlight(node)
}
