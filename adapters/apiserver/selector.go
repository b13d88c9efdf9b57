package apiserver

import (
	"fmt"
	"strings"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
)

// selecting returns a function that reports whether an object matches the selectors of a list or watch request.
func selecting(byLabel labels.Selector, byField fields.Selector) func(Object) bool {
	return func(o Object) bool { return byLabel.Matches(labels.Set(o.GetLabels())) && byField.Matches(fieldsOf{o}) }
}

// fieldsOf implements [fields.Fields]. Unlike kube-apiserver, it lets a selector name any field.
type fieldsOf struct{ object Object }

func (fieldsOf) Has(string) bool { return true }

func (f fieldsOf) Get(path string) string {
	switch o := f.object.(type) {
	case *v1.Pod:
		if path == "status.phase" { // The scheduler selects every pod by this field, and the general way is slow.
			return string(o.Status.Phase)
		}
	case *v1.Node:
		if path == "spec.unschedulable" { // JSON leaves out the value false.
			return fmt.Sprint(o.Spec.Unschedulable)
		}
	}
	content, _ := runtime.DefaultUnstructuredConverter.ToUnstructured(f.object) // It cannot fail for an API object.
	if value, found, _ := unstructured.NestedFieldNoCopy(content, strings.Split(path, ".")...); found {
		return fmt.Sprint(value)
	}
	return ""
}
