//go:build !kube134

package conformance

import fwk "k8s.io/kube-scheduler/framework"

type (
	anyPlugin           = fwk.Plugin
	handle              = fwk.Handle
	nominatingInfo      = fwk.NominatingInfo
	preFilterResult     = fwk.PreFilterResult
	preFilterExtensions = fwk.PreFilterExtensions
)

const failKeepsPublished = false
