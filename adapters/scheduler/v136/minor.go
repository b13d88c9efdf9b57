// Package v136 is the adapter for the whole kube-scheduler of Kubernetes 1.36.
package v136

import (
	fwk "k8s.io/kube-scheduler/framework"

	kubequeue "github.com/queueconform/queueconform/adapters/kube/v136"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for the kube-scheduler of Kubernetes 1.36.
func Target() target.Target {
	return scheduler.Minor{
		Queue:  kubequeue.Minor,
		Plugin: scheduler.PluginSince136[fwk.PreFilterResult, fwk.PreFilterExtensions, fwk.PreBindPreFlightResult],
	}.Target()
}
