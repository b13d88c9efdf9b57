//go:build !kube134 && !kube135

package conformance

import (
	"k8s.io/client-go/tools/events"
	"k8s.io/kubernetes/pkg/apis/storage/validation"
)

type recorder = events.EventRecorderLogger

var validateCSINode, validateCSINodeUpdate = validation.ValidateCSINode, validation.ValidateCSINodeUpdate
