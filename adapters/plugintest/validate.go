package plugintest

import (
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/core/install" // The install packages register the internal types that validation takes.
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// validatedBy builds an [objects.Kind.Valid] function from kube-apiserver's validation functions. It applies defaults first.
func validatedBy[T runtime.Object](create func(T) field.ErrorList, update func(o, before T) field.ErrorList) func(o, before apiserver.Object) bool {
	internal := func(o apiserver.Object) T {
		converted, err := legacyscheme.Scheme.UnsafeConvertToVersion(apiserver.Clone(o), runtime.InternalGroupVersioner)
		if err != nil {
			panic(err) // The imports above register every kind that is validated.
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
