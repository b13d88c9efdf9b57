//go:build kube134 && !scheduler && !plugins

package conformance

import (
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/metrics"
)

type (
	preEnqueuePlugin = framework.PreEnqueuePlugin
	nominatingInfo   = framework.NominatingInfo
)

const modeOverride = framework.ModeOverride

func withRecorder(recorder *metrics.MetricAsyncRecorder) queue.Option {
	return queue.WithMetricsRecorder(*recorder)
}
