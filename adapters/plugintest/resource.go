package plugintest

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

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/adapters/objects"
)

// Resource is a kind of object that your plugin reads, such as a custom resource.
// The step for it is the Kind in lower case, as in "do quota red spec.pods=1".
type Resource struct {
	APIVersion, Kind string
	// Plural names the resource, if that is not the plain plural of Kind.
	Plural string
	// Names are those of the objects that steps may create: "default/a", or "a" if the kind has no namespace.
	Names []string
	// Fields gives a few values for each, as in "spec.minMember=1|2|3". A value is YAML, or none for no field.
	// A new object has the first of each.
	Fields []string
}

func (c Resource) kind() (k objects.Kind[apiserver.Object], _ error) {
	gvk := schema.FromAPIVersionAndKind(c.APIVersion, c.Kind)
	if gvk.Version == "" || gvk.Kind == "" || len(c.Names) == 0 {
		return k, fmt.Errorf("the resource %q needs an APIVersion, a Kind and Names", c.Kind)
	}
	k.Step, k.Valid = strings.ToLower(c.Kind), countGeneration
	k.Resource, _ = meta.UnsafeGuessKindToResource(gvk)
	k.Resource.Resource = cmp.Or(c.Plural, k.Resource.Resource)

	namespaces := map[string]string{}
	for _, key := range c.Names {
		namespace, name, err := cache.SplitMetaNamespaceKey(key)
		if _, repeated := namespaces[name]; err != nil || repeated || !plainValue.MatchString(name) {
			return k, fmt.Errorf("the %s %q needs a name of its own, in small letters and digits", c.Kind, key)
		}
		namespaces[name], k.Names = namespace, append(k.Names, name)
	}
	for _, spelling := range c.Fields {
		a, err := customField(gvk, spelling)
		if err != nil {
			return k, fmt.Errorf("a field of %s: %w", c.Kind, err)
		}
		k.Fields = append(k.Fields, a)
	}
	k.New = func(name string) apiserver.Object {
		o := empty(gvk)
		o.SetNamespace(namespaces[name])
		for _, a := range k.Fields {
			a.Set(o, a.Values[0])
		}
		return o
	}
	return k, nil
}

// countGeneration takes any object, as a server with no schema for it does.
func countGeneration(o, _ apiserver.Object) bool {
	o.SetGeneration(o.GetGeneration() + 1)
	return true
}

// empty returns an object of client-go's type for a kind, if it has one.
func empty(gvk schema.GroupVersionKind) apiserver.Object {
	o, err := scheme.Scheme.New(gvk)
	if err != nil {
		o = &unstructured.Unstructured{}
	}
	o.GetObjectKind().SetGroupVersionKind(gvk)
	return o.(apiserver.Object)
}

// customField returns the field with a spelling. It tries each value, so that no step fails on it.
func customField(gvk schema.GroupVersionKind, spelling string) (objects.Field[apiserver.Object], error) {
	var errs []error
	a, err := declared(spelling, func(o apiserver.Object, path, value string) {
		if err := setField(o, strings.Split(path, "."), value); err != nil {
			errs = append(errs, fmt.Errorf("%s=%s: %w", path, value, err))
		}
	})
	for _, value := range a.Values {
		a.Set(empty(gvk), value)
	}
	return a, cmp.Or(append(errs, err)...)
}

func setField(o apiserver.Object, path []string, text string) error {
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
