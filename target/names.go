package target

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Namespacer is a queue that can hold the pods and groups of several namespaces. It enables names such as other/a in traces.
// The adapter must return every name in the form of [NameOf]. It gets group names in that form too, and [KeyOf] splits them.
type Namespacer interface {
	// KeepsNamespacesApart only marks the adapter as a Namespacer. It is never called.
	KeepsNamespacesApart()
}

// NameOf returns an object's name as a trace writes it: "a" in the default namespace, and "other/a" in the namespace other.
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
