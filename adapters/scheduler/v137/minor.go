// Package v137 is the adapter for the whole kube-scheduler of Kubernetes 1.37.
package v137

import (
	fwk "k8s.io/kube-scheduler/framework"

	kubequeue "github.com/queueconform/queueconform/adapters/kube/v137"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/adapters/scheduler/since137"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for the kube-scheduler of Kubernetes 1.37.
func Target() target.Target {
	return scheduler.Minor{
		Queue:  kubequeue.Minor,
		Plugin: scheduler.PluginSince136[fwk.PreFilterResult, fwk.PreFilterExtensions, fwk.PreBindPreFlightResult],
		Groups: since137.Groups,
	}.Target()
}
