package target

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Namespacer is a queue that can hold the pods and groups of several namespaces.
// Its adapter gives every name as [NameOf] does, and takes that of a group so.
type Namespacer interface {
	// KeepsNamespacesApart is never called.
	KeepsNamespacesApart()
}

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
