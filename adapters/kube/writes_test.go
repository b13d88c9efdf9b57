//go:build !kube134 && !kube135 && !scheduler && !plugins

package conformance

import (
	"context"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/util/feature"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/features"
	"k8s.io/kubernetes/pkg/scheduler/backend/queue"

	"github.com/queueconform/queueconform/target"
)

func (a *adapter) add(pod *v1.Pod)         { a.queue.Add(a.context(), pod) }
func (a *adapter) update(old, pod *v1.Pod) { a.queue.Update(a.context(), old, pod) }

func (a *adapter) context() context.Context { return klog.NewContext(context.Background(), a.logger) }

// withSigners returns nothing if the queue would not sign pods.
func withSigners(profiles []target.Profile) []queue.Option {
	if !feature.DefaultFeatureGate.Enabled(features.OpportunisticBatching) {
		return nil
	}
	signers := map[string]queue.PodSigner{}
	for _, profile := range profiles {
		signers[profile.Name] = func(_ context.Context, pod *v1.Pod) fwk.PodSignature { return fwk.PodSignature(profile.Sign(pod)) }
	}
	return []queue.Option{queue.WithPodSigners(signers)}
}
