//go:build kube134

package conformance

import "k8s.io/kubernetes/pkg/scheduler/framework"

type (
	anyPlugin           = framework.Plugin
	handle              = framework.Handle
	nominatingInfo      = framework.NominatingInfo
	preFilterResult     = framework.PreFilterResult
	preFilterExtensions = framework.PreFilterExtensions
)

// This release leaves the clearing of a published node to other components (kubernetes#133276).
const failKeepsPublished = true
