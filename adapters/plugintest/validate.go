package plugintest

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/core/install" // These three register the internal types that Kubernetes validates.
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// validatedBy makes a kind's Valid from Kubernetes' own validation functions, which take its internal types.
func validatedBy[T runtime.Object](create func(T) field.ErrorList, update func(o, before T) field.ErrorList) func(o, before apiserver.Object) bool {
	internal := func(o apiserver.Object) T {
		converted, err := legacyscheme.Scheme.UnsafeConvertToVersion(apiserver.Clone(o), runtime.InternalGroupVersioner)
		if err != nil {
			panic(err) // Every kind that is validated is installed above.
		}
		return converted.(T)
	}
	return func(o, before apiserver.Object) bool {
		legacyscheme.Scheme.Default(o)
		if before == nil {
			return len(create(internal(o))) == 0
		}
		return len(update(internal(o), internal(before))) == 0
	}
}
