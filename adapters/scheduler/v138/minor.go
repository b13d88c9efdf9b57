// Package v138 is the adapter for the whole kube-scheduler of Kubernetes 1.38.
package v138

import (
	fwk "k8s.io/kube-scheduler/framework"

	kubequeue "github.com/queueconform/queueconform/adapters/kube/v138"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/adapters/scheduler/since137"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target.
func Target() target.Target {
	return scheduler.Minor{
		Queue:  kubequeue.Minor,
		Plugin: scheduler.PluginSince136[fwk.PreFilterResult, fwk.PreFilterExtensions, fwk.PreBindPreFlightResult],
		Groups: since137.Groups,
		// A member of a rejected group keeps its nominated node only if a PostFilter plugin says so.
		GroupRejectionClears: true,
	}.Target()
}
