package target

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// NameOf returns the name by which a trace knows an object: "a" in the default namespace, and else "other/a".
func NameOf(object metav1.Object) string {
	if namespace := object.GetNamespace(); namespace != "" && namespace != metav1.NamespaceDefault {
		return namespace + "/" + object.GetName()
	}
	return object.GetName()
}

// KeyOf is the reverse of [NameOf].
func KeyOf(name string) types.NamespacedName {
	if namespace, name, ok := strings.Cut(name, "/"); ok {
		return types.NamespacedName{Namespace: namespace, Name: name}
	}
	return types.NamespacedName{Namespace: metav1.NamespaceDefault, Name: name}
}
