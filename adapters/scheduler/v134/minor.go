// Package v134 is the adapter for the whole kube-scheduler of Kubernetes 1.34.
package v134

import (
	"k8s.io/kubernetes/pkg/scheduler/framework"

	kubequeue "github.com/queueconform/queueconform/adapters/kube/v134"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for the kube-scheduler of Kubernetes 1.34.
func Target() target.Target {
	return scheduler.Minor{
		Queue:  kubequeue.Minor,
		Plugin: scheduler.PluginUntil135[framework.PreFilterResult, framework.PreFilterExtensions],
		// This release leaves it to other components to clear status.nominatedNodeName (kubernetes#133276).
		FailKeepsPublished: true,
	}.Target()
}
