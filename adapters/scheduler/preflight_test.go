//go:build !kube134 && !kube135

package conformance

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/events"
	fwk "k8s.io/kube-scheduler/framework"
)

type eventRecorder = events.EventRecorderLogger

func (scripted) PreBindPreFlight(_ context.Context, _ fwk.CycleState, _ *v1.Pod, node string) (*fwk.PreBindPreFlightResult, *fwk.Status) {
	return nil, preFlight(node)
}
