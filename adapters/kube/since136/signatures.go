// Package since136 holds the code for pod signatures, which the queue adapters for Kubernetes 1.36 and later share.
package since136

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/util/feature"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/adapters/kube"
	"github.com/queueconform/queueconform/target"
)

// Signatures is the value of [kube.Minor.Signatures] for Kubernetes 1.36 and later.
var Signatures = &kube.Signatures{
	WithSigners: func(profiles []target.Profile) queue.Option {
		if !feature.DefaultFeatureGate.Enabled(features.OpportunisticBatching) {
			return nil
		}
		signers := map[string]queue.PodSigner{}
		for _, profile := range profiles {
			signers[profile.Name] = func(_ context.Context, pod *v1.Pod) fwk.PodSignature { return fwk.PodSignature(profile.Sign(pod)) }
		}
		return queue.WithPodSigners(signers)
	},
	Read: func(info *framework.QueuedPodInfo) (signature string, flushed bool) {
		return string(info.PodSignature), info.WasFlushedFromUnschedulable
	},
}
