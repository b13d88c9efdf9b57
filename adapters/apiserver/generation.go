package apiserver

import (
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// hasGeneration reports whether kube-apiserver maintains metadata.generation for a resource.
func hasGeneration(resource Resource) bool {
	switch resource.Group {
	case "":
		return slices.Contains([]string{"pods", "podtemplates", "replicationcontrollers"}, resource.Resource)
	case "coordination.k8s.io", "events.k8s.io", "rbac.authorization.k8s.io", "storage.k8s.io":
		return false
	default:
		return resource.Resource != "resourceclaims"
	}
}

func setFirstGeneration(resource Resource, o Object) {
	if o.SetGeneration(0); hasGeneration(resource) {
		o.SetGeneration(1)
	}
}

// setGeneration sets the generation of an updated object. It rises with each change outside the metadata and the status.
func setGeneration(resource Resource, before, after Object) {
	after.SetGeneration(before.GetGeneration())
	if hasGeneration(resource) && !sameSpec(before, after) {
		after.SetGeneration(before.GetGeneration() + 1)
	}
}

func sameSpec(before, after Object) bool {
	if custom, ok := before.(*unstructured.Unstructured); ok {
		return equality.Semantic.DeepEqual(specOf(custom), specOf(after.(*unstructured.Unstructured)))
	}
	a, b := reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range a.NumField() {
		ignored := slices.Contains([]string{"TypeMeta", "ObjectMeta", "Status"}, a.Type().Field(i).Name)
		if !ignored && !equality.Semantic.DeepEqual(a.Field(i).Interface(), b.Field(i).Interface()) {
			return false
		}
	}
	return true
}

func specOf(o *unstructured.Unstructured) unstructured.Unstructured {
	content := maps.Clone(o.Object)
	delete(content, "metadata")
	delete(content, "status")
	return unstructured.Unstructured{Object: content}
}
