//go:build !kube134 && !kube135 && !kube136 && !plugins

package conformance

import (
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/klog/v2"
	fwk "k8s.io/kube-scheduler/framework"
)

func (p plugin) addPreHint(r *fwk.ClusterEventWithHint) {
	if p.cast.PreHint == nil {
		return
	}
	r.PreQueueingHintFn = func(_ klog.Logger, _, changed any) (fwk.PreQueueingHintResult, error) {
		cause, err := meta.Accessor(changed)
		if err != nil {
			return fwk.PreQueueingHintResult{}, err
		}
		only, err := p.cast.PreHint(cause)
		return fwk.PreQueueingHintResult{AllPods: only == nil, Pods: only}, err
	}
}
