//go:build kube134 || kube135 || kube136 || kube137

package conformance

import podutil "k8s.io/kubernetes/pkg/api/pod"

var podValidationOptions = podutil.GetValidationOptionsFromPodSpecAndMeta
