//go:build kube134 || kube135 || kube136 || kube137

package conformance

const groupRejectionClears = false
