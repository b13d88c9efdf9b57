package objects

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/queueconform/queueconform/adapters/apiserver"
)

// Field is a property of an object that a step can set, with a word of the form KEY=VALUE.
type Field[T apiserver.Object] struct {
	Key string
	// Values lists the possible values. Put the simplest first, because shrinking prefers earlier values.
	Values []string
	// Immutable says that the field can be set only by the step that creates the object.
	Immutable bool
	Set       func(o T, value string)
}

// None is the value that removes a label, an annotation or another optional field.
const None = "none"

// Mutable returns a field that can be set on a new or an existing object. spec gives the key and the values, as in "zone=z1|z2|none".
func Mutable[T apiserver.Object](spec string, set func(o T, value string)) Field[T] {
	key, values, _ := strings.Cut(spec, "=")
	return Field[T]{Key: key, Values: strings.Split(values, "|"), Set: set}
}

// Immutable is like [Mutable], for a field that can be set only when the object is created.
func Immutable[T apiserver.Object](spec string, set func(o T, value string)) Field[T] {
	field := Mutable(spec, set)
	field.Immutable = true
	return field
}

// Also returns the field with more values. Keep the result for [Kind.Fields], so that only the steps that ask for a rare value get it.
func (f Field[T]) Also(values ...string) Field[T] {
	f.Values = slices.Concat(f.Values, values)
	return f
}

// Label returns a mutable field that sets the given label. spec is as for [Mutable], and the value [None] removes the label.
func Label[T apiserver.Object](spec, label string) Field[T] {
	return Mutable(spec, func(o T, value string) { SetLabel(o, label, value) })
}

// SetLabel sets a label, or removes it if the value is [None].
func SetLabel[T apiserver.Object](o T, key, value string) {
	o.SetLabels(with(o.GetLabels(), key, value))
}

// SetAnnotation sets an annotation, or removes it if the value is [None].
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
