//go:build !kube134 && !kube135 && !kube136 && !kube137

package conformance

// A member of a rejected group keeps its node only if a PostFilter plugin says so.
const groupRejectionClears = true
