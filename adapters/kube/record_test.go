//go:build !kube134 && !kube135 && !plugins

package conformance

import (
	"k8s.io/kubernetes/pkg/scheduler/framework"
	"k8s.io/utils/ptr"

	"github.com/queueconform/queueconform/target"
)

func (o *observer) fillRecord(record *target.Record, info *framework.QueuedPodInfo) {
	record.Flushed = ptr.To(info.WasFlushedFromUnschedulable)
	if o.signs {
		record.Signature = ptr.To(string(info.PodSignature))
	}
}
