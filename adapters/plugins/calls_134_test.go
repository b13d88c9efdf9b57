//go:build kube134 || kube135

package conformance

import (
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/tools/events"
	"k8s.io/kubernetes/pkg/apis/storage"
	"k8s.io/kubernetes/pkg/apis/storage/validation"
)

type recorder = events.EventRecorder

func validateCSINode(n *storage.CSINode) field.ErrorList {
	return validation.ValidateCSINode(n, validation.CSINodeValidationOptions{})
}

func validateCSINodeUpdate(n, before *storage.CSINode) field.ErrorList {
	return validation.ValidateCSINodeUpdate(n, before, validation.CSINodeValidationOptions{})
}
