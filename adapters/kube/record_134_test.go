//go:build (kube134 || kube135) && !plugins

package conformance

import (
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/queueconform/queueconform/target"
)

// These releases keep no mark of a flush, and no signature.
func (*observer) fillRecord(*target.Record, *framework.QueuedPodInfo) {}
