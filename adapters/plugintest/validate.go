package plugintest

import (
	resourcev1 "k8s.io/api/resource/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	resourceapi "k8s.io/kubernetes/pkg/apis/resource"
	"k8s.io/kubernetes/pkg/apis/resource/validation"

	// These packages register the internal types that validation takes.
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/scheduling/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// validatedBy builds an [objects.Kind.Valid] function from kube-apiserver's validation functions. It applies defaults first.
func validatedBy[T runtime.Object](create func(T) field.ErrorList, update func(o, before T) field.ErrorList) func(o, before apiserver.Object) bool {
	return func(o, before apiserver.Object) bool {
		legacyscheme.Scheme.Default(o)
		if before == nil {
			return len(create(internal[T](o))) == 0
		}
		return len(update(internal[T](o), internal[T](before))) == 0
	}
}

// validateAllocation checks a write to a ResourceClaim's status. The scheduler relies on the refusal of a write that would take the
// devices from a claim that is in use.
func validateAllocation(before, after apiserver.Object, toStatus bool) error {
	if _, isClaim := after.(*resourcev1.ResourceClaim); !isClaim || !toStatus {
		return nil
	}
	return validation.ValidateResourceClaimStatusUpdate(internal[*resourceapi.ResourceClaim](after), internal[*resourceapi.ResourceClaim](before)).ToAggregate()
}

// internal converts an object to the type that kube-apiserver validates.
func internal[T runtime.Object](o apiserver.Object) T {
	converted, err := legacyscheme.Scheme.UnsafeConvertToVersion(apiserver.Clone(o), runtime.InternalGroupVersioner)
	if err != nil {
		panic(err) // The imports above register every kind that is validated.
	}
	return converted.(T)
}
