// Package v138 is the adapter for the whole kube-scheduler of Kubernetes 1.38.
package v138

import (
	fwk "k8s.io/kube-scheduler/framework"

	kubequeue "github.com/queueconform/queueconform/adapters/kube/v138"
	"github.com/queueconform/queueconform/adapters/scheduler"
	"github.com/queueconform/queueconform/adapters/scheduler/since137"
	"github.com/queueconform/queueconform/target"
)

// Target returns the target for the kube-scheduler of Kubernetes 1.38.
func Target() target.Target {
	return scheduler.Minor{
		Queue:  kubequeue.Minor,
		Plugin: scheduler.PluginSince136[fwk.PreFilterResult, fwk.PreFilterExtensions, fwk.PreBindPreFlightResult],
		Groups: since137.Groups,
		// In this release, a member of a rejected group loses its nominated node unless a PostFilter plugin nominates it again.
		GroupRejectionClears: true,
	}.Target()
}
