// Package v135 is the adapter for the whole kube-scheduler of Kubernetes 1.35.
package v135

import (
	fwk "k8s.io/kube-scheduler/framework"

	kubequeue "github.com/queueconform/queueconform/adapters/kube/v135"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for the kube-scheduler of Kubernetes 1.35.
func Target() target.Target {
	return scheduler.Minor{
		Queue:  kubequeue.Minor,
		Plugin: scheduler.PluginUntil135[fwk.PreFilterResult, fwk.PreFilterExtensions],
	}.Target()
}
