package conformance

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/kubernetes/pkg/api/legacyscheme"
	_ "k8s.io/kubernetes/pkg/apis/core/install"
	_ "k8s.io/kubernetes/pkg/apis/resource/install"
	_ "k8s.io/kubernetes/pkg/apis/storage/install"
)

// kind is a kind of object that steps create, change and delete.
type kind struct {
	// step is its name in a trace, and names are those of its objects, as in "n1|n2".
	step, names string
	resource    apiResource
	// blank returns the plainest object, but for its name.
	blank func(name string) object
	// attributes are set in this order.
	attributes []attribute
	// valid reports whether Kubernetes would take an object. Before is nil for a new one.
	valid func(o, before object) bool
}

// attribute is something about an object that a plugin reads. A step sets it with the word KEY=VALUE.
type attribute struct {
	key    string
	values []string
	// fixed says that only a new object can be given it.
	fixed bool
	set   func(o object, value string)
}

// mutable returns an attribute from a spelling such as "zone=z1|z2|none".
func mutable[T object](spelling string, set func(o T, value string)) attribute {
	key, values, _ := strings.Cut(spelling, "=")
	return attribute{key: key, values: strings.Split(values, "|"), set: func(o object, value string) { set(o.(T), value) }}
}

func fixed[T object](spelling string, set func(o T, value string)) attribute {
	a := mutable(spelling, set)
	a.fixed = true
	return a
}

// labelled returns an attribute that is a label.
func labelled(spelling, label string) attribute {
	return mutable(spelling, func(o object, value string) { setLabel(o, label, value) })
}

func setLabel(o object, key, value string) { o.SetLabels(with(o.GetLabels(), key, value)) }

func setAnnotation(o object, key, value string) {
	o.SetAnnotations(with(o.GetAnnotations(), key, value))
}

func with(marks map[string]string, key, value string) map[string]string {
	marks = labels.Merge(marks, labels.Set{key: value})
	if value == none {
		delete(marks, key)
	}
	return marks
}

// fill sets fields that older releases lack. There it does nothing.
func fill[T any](into *T, format string, args ...any) {
	_ = json.Unmarshal(fmt.Appendf(nil, format, args...), into) // Each format is JSON.
}

// The values that many attributes have.
const none, yes = "none", "yes"

// attribute returns the one that a word sets, and the value. The word must be of one.
func (k *kind) attribute(word string) (attribute, string) {
	key, value, _ := strings.Cut(word, "=")
	return k.attributes[slices.IndexFunc(k.attributes, func(a attribute) bool { return a.key == key })], value
}

// validatedBy makes a kind's valid of Kubernetes' functions, which take its internal types.
func validatedBy[T runtime.Object](create func(T) field.ErrorList, update func(o, before T) field.ErrorList) func(o, before object) bool {
	internal := func(o object) T {
		converted, err := legacyscheme.Scheme.UnsafeConvertToVersion(clone(o), runtime.InternalGroupVersioner)
		if err != nil {
			panic(err) // Every kind that is validated is installed above.
		}
		return converted.(T)
	}
	return func(o, before object) bool {
		legacyscheme.Scheme.Default(o)
		if before == nil {
			return len(create(internal(o))) == 0
		}
		return len(update(internal(o), internal(before))) == 0
	}
}
