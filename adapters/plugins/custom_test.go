package conformance

import (
	"cmp"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/yaml"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/cache"
)

// custom is a kind of object that a plugin of your own reads, such as a custom resource.
type custom struct {
	APIVersion, Kind string
	// Plural names the resource, if that is not the plain plural of Kind.
	Plural string
	// Names are those of the objects that steps may create: "default/a", or "a" if the kind has no namespace.
	Names []string
	// Fields gives a few values for each, as in "spec.minMember=1|2|3". A value is YAML, or none for no field.
	// A new object has the first of each.
	Fields []string
}

func (c custom) kind() (*kind, error) {
	gvk := schema.FromAPIVersionAndKind(c.APIVersion, c.Kind)
	if gvk.Version == "" || gvk.Kind == "" || len(c.Names) == 0 {
		return nil, fmt.Errorf("the resource %q needs an APIVersion, a Kind and Names", c.Kind)
	}
	k := &kind{step: strings.ToLower(c.Kind), valid: countGeneration}
	k.resource, _ = meta.UnsafeGuessKindToResource(gvk)
	k.resource.Resource = cmp.Or(c.Plural, k.resource.Resource)

	namespaces := map[string]string{}
	for _, key := range c.Names {
		namespace, name, err := cache.SplitMetaNamespaceKey(key)
		if _, repeated := namespaces[name]; err != nil || repeated || !plainValue.MatchString(name) {
			return nil, fmt.Errorf("the %s %q needs a name of its own, in small letters and digits", c.Kind, key)
		}
		namespaces[name], k.names = namespace, strings.TrimPrefix(k.names+"|"+name, "|")
	}
	for _, spelling := range c.Fields {
		a, err := customField(gvk, spelling)
		if err != nil {
			return nil, fmt.Errorf("a field of %s: %w", c.Kind, err)
		}
		k.attributes = append(k.attributes, a)
	}
	k.blank = func(name string) object {
		o := empty(gvk)
		o.SetNamespace(namespaces[name])
		for _, a := range k.attributes {
			a.set(o, a.values[0])
		}
		return o
	}
	return k, nil
}

// countGeneration takes any object, as a server with no schema for it does.
func countGeneration(o, _ object) bool {
	o.SetGeneration(o.GetGeneration() + 1)
	return true
}

// empty returns an object of client-go's type for a kind, if it has one.
func empty(gvk schema.GroupVersionKind) object {
	o, err := scheme.Scheme.New(gvk)
	if err != nil {
		o = &unstructured.Unstructured{}
	}
	o.GetObjectKind().SetGroupVersionKind(gvk)
	return o.(object)
}

// customField returns the attribute that sets one. It tries each value, so that no step fails on it.
func customField(gvk schema.GroupVersionKind, spelling string) (attribute, error) {
	var errs []error
	a, err := declared(spelling, func(o object, path, value string) {
		if err := setField(o, strings.Split(path, "."), value); err != nil {
			errs = append(errs, fmt.Errorf("%s=%s: %w", path, value, err))
		}
	})
	for _, value := range a.values {
		a.set(empty(gvk), value)
	}
	return a, cmp.Or(append(errs, err)...)
}

func setField(o object, path []string, text string) error {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(o)
	if err != nil {
		return err
	}
	var value any
	if text == none {
		unstructured.RemoveNestedField(content, path...)
	} else if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		return err
	} else if err := unstructured.SetNestedField(content, value, path...); err != nil {
		return err
	}
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	reflect.ValueOf(o).Elem().SetZero()
	return json.Unmarshal(data, o)
}
