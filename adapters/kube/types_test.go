//go:build !kube134 && !scheduler && !plugins

package conformance

import (
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
)

type (
	preEnqueuePlugin = fwk.PreEnqueuePlugin
	nominatingInfo   = fwk.NominatingInfo
)

const modeOverride = fwk.ModeOverride

var withRecorder = queue.WithMetricsRecorder
