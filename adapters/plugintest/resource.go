package plugintest

import (
	"bytes"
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

// Resource declares a kind of object that your plugin reads, such as a custom resource or a ConfigMap.
// Its step is named after the Kind in lower case, as in "do quota red spec.pods=1". The objects are not validated.
type Resource struct {
	// APIVersion and Kind are required, as in "example.com/v1" and "Quota".
	APIVersion, Kind string
	// Plural is the resource's name in URLs, such as "quotas". The default is the regular plural of Kind, in lower case.
	Plural string
	// Names lists the objects that steps may create: "default/a", or "a" for a cluster-scoped kind. At least one is required, and
	// the names must differ even across namespaces.
	Names []string
	// Fields lists the fields that steps may set, each as a dotted path and a few values: "spec.minMember=1|2|3".
	// A value is YAML, so quote a string that looks like a number. The value none removes the field. New objects get the first value.
	Fields []string
}

func (r Resource) kind() (k objects.Kind[apiserver.Object], _ error) {
	gvk := schema.FromAPIVersionAndKind(r.APIVersion, r.Kind)
	if gvk.Version == "" || gvk.Kind == "" || len(r.Names) == 0 {
		return k, fmt.Errorf("the resource %q needs an APIVersion, a Kind and Names", r.Kind)
	}
	k.Step, k.Valid = strings.ToLower(r.Kind), acceptAny
	k.Resource, _ = meta.UnsafeGuessKindToResource(gvk)
	k.Resource.Resource = cmp.Or(r.Plural, k.Resource.Resource)

	namespaces := map[string]string{}
	for _, key := range r.Names {
		namespace, name, err := cache.SplitMetaNamespaceKey(key)
		if _, repeated := namespaces[name]; err != nil || repeated || !traceWord.MatchString(name) {
			return k, fmt.Errorf("the %s %q needs a name that is in lower case, and unique across namespaces", r.Kind, key)
		}
		namespaces[name], k.Names = namespace, append(k.Names, name)
	}
	for _, spec := range r.Fields {
		field, err := customField(gvk, spec)
		if err != nil {
			return k, fmt.Errorf("invalid entry in the Fields of %s: %w", r.Kind, err)
		}
		k.Fields = append(k.Fields, field)
	}
	k.New = withFirstValues(func(name string) apiserver.Object {
		o := emptyObject(gvk)
		o.SetNamespace(namespaces[name])
		return o
	}, k.Fields)
	return k, nil
}

// acceptAny accepts every object of a user's resource, whose schema is unknown.
func acceptAny(_, _ apiserver.Object) bool { return true }

// emptyObject returns an empty object of a kind: typed if client-go knows the kind, and unstructured otherwise.
func emptyObject(gvk schema.GroupVersionKind) apiserver.Object {
	o, err := scheme.Scheme.New(gvk)
	if err != nil {
		o = &unstructured.Unstructured{}
	}
	o.GetObjectKind().SetGroupVersionKind(gvk)
	return o.(apiserver.Object)
}

// customField parses one entry of [Resource.Fields]. It tries every value now, so that a bad value is an error before any trace runs.
func customField(gvk schema.GroupVersionKind, spec string) (objects.Field[apiserver.Object], error) {
	var errs []error
	field, err := parseField(spec, func(o apiserver.Object, path, value string) {
		if err := setField(o, strings.Split(path, "."), value); err != nil {
			errs = append(errs, fmt.Errorf("%s=%s: %w", path, value, err))
		}
	})
	for _, value := range field.Values {
		field.Set(emptyObject(gvk), value)
	}
	return field, cmp.Or(append(errs, err)...)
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
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(o)
}
