//go:build !kube134 && !kube135 && !kube136 && !kube137

package conformance

import "k8s.io/kubernetes/pkg/apis/core/validation"

var podValidationOptions = validation.GetValidationOptionsFromPodSpecAndMeta
