package objects

import (
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// Field is something about an object that the system reads. A step sets it with the word KEY=VALUE.
type Field[T apiserver.Object] struct {
	Key string
	// Values holds the simplest value first, since shrinking moves towards it.
	Values []string
	// Immutable says that only a new object can be given the field.
	Immutable bool
	Set       func(o T, value string)
}

// None is the value that removes a label, an annotation or another optional field.
const None = "none"

// Mutable returns a field that any step can set. The spelling gives its key and values, as in "zone=z1|z2|none".
func Mutable[T apiserver.Object](spelling string, set func(o T, value string)) Field[T] {
	key, values, _ := strings.Cut(spelling, "=")
	return Field[T]{Key: key, Values: strings.Split(values, "|"), Set: set}
}

// Immutable is [Mutable] for a field that only a new object can be given.
func Immutable[T apiserver.Object](spelling string, set func(o T, value string)) Field[T] {
	field := Mutable(spelling, set)
	field.Immutable = true
	return field
}

// Label is [Mutable] for a label.
func Label[T apiserver.Object](spelling, label string) Field[T] {
	return Mutable(spelling, func(o T, value string) { SetLabel(o, label, value) })
}

// SetLabel sets a label, or with [None] removes it.
func SetLabel[T apiserver.Object](o T, key, value string) {
	o.SetLabels(with(o.GetLabels(), key, value))
}

// SetAnnotation sets an annotation, or with [None] removes it.
func SetAnnotation[T apiserver.Object](o T, key, value string) {
	o.SetAnnotations(with(o.GetAnnotations(), key, value))
}

func with(pairs map[string]string, key, value string) map[string]string {
	pairs = labels.Merge(pairs, labels.Set{key: value})
	if value == None {
		delete(pairs, key)
	}
	return pairs
}
