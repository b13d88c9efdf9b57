//go:build (kube134 || kube135 || kube136) && !plugins

package conformance

import (
	fwk "k8s.io/kube-scheduler/framework"
)

// Pre-queueing hints came with 1.37.

func (plugin) addPreHint(*fwk.ClusterEventWithHint) {}
