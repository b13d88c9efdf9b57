// Package objects declares the API objects that the steps of a whole system create, change and delete.
//
// A [Kind] lists the names that its objects can have, and its [Field] values list what each field can hold.
// One declaration gives the step's spelling in a trace, the steps that the generator draws, and the write to the API server:
//
//	do node n1 zone=z1 cpu=4
//	do node n1 deleted
package objects

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// Kind declares the step for one kind of object, whose Go type is T.
type Kind[T apiserver.Object] struct {
	// Step is the step's name in a trace, and Names are those that the objects can have.
	Step     string
	Names    []string
	Resource apiserver.Resource
	// New returns the simplest object. The step gives it its name.
	New func(name string) T
	// Fields are set in this order.
	Fields []Field[T]
	// Valid reports whether a real API server would accept an object, and may fill in its defaults. before is nil for a new object.
	Valid func(o, before apiserver.Object) bool
	// Conflicts, if set, reports whether an object contradicts the stored objects in a way that no real client would.
	Conflicts func(*apiserver.Server, T) bool
	// Protected, if set, reports whether a finalizer or an admission plugin would keep an object from being deleted.
	Protected func(*apiserver.Server, T) bool
}

// AnyKind is a [Kind] of any Go type.
type AnyKind interface {
	Describe() Description
	Apply(s *apiserver.Server, name string, words []string, beforeCreate func(apiserver.Object) error) (applied bool, err error)
	AllSteps() []target.Step
}

// Description is what can be said of a [Kind] without its Go type.
type Description struct {
	Step     string
	Resource apiserver.Resource
	Example  apiserver.Object
}

// Describe implements [AnyKind].
func (k Kind[T]) Describe() Description { return Description{k.Step, k.Resource, k.New(k.Names[0])} }

// Deleted is the word with which a step deletes its object.
const Deleted = "deleted"

// Apply takes a step, given the object's name and the words that follow it. It reports false if a real cluster
// would refuse the step, or if the step changes nothing. beforeCreate may complete a new object just before it is stored.
func (k Kind[T]) Apply(s *apiserver.Server, name string, words []string, beforeCreate func(apiserver.Object) error) (applied bool, err error) {
	switch o := s.Find(k.Resource, "", name); {
	case slices.Contains(words, Deleted):
		if o == nil || k.Protected != nil && k.Protected(s, o.(T)) {
			return false, nil
		}
		s.Remove(k.Resource, o)
		return true, nil
	case o == nil:
		return k.create(s, name, words, beforeCreate)
	default:
		return k.update(s, name, words)
	}
}

func (k Kind[T]) create(s *apiserver.Server, name string, words []string, beforeCreate func(apiserver.Object) error) (applied bool, err error) {
	o := k.New(name)
	o.SetName(name)
	for _, word := range words {
		field, value := k.fieldOf(word)
		field.Set(o, value)
	}
	if !k.accepts(s, o, nil) {
		return false, nil
	}
	if err := beforeCreate(o); err != nil {
		return false, err
	}
	return true, s.Create(k.Resource, o)
}

// update makes one write for each word, so that a rule can blame a single change.
func (k Kind[T]) update(s *apiserver.Server, name string, words []string) (applied bool, err error) {
	for _, word := range words {
		if field, _ := k.fieldOf(word); field.Immutable {
			return false, nil
		}
	}
	for _, word := range words {
		before := s.Find(k.Resource, "", name)
		o := apiserver.Clone(before).(T)
		field, value := k.fieldOf(word)
		field.Set(o, value)
		if equality.Semantic.DeepEqual(o, before) || !k.accepts(s, o, before) {
			continue
		}
		if err := s.Update(k.Resource, o); err != nil {
			return applied, err
		}
		applied = true
	}
	return applied, nil
}

func (k Kind[T]) accepts(s *apiserver.Server, o T, before apiserver.Object) bool {
	return k.Valid(o, before) && (k.Conflicts == nil || !k.Conflicts(s, o))
}

// fieldOf splits a word such as cpu=2. The engine passes only words that the kind has declared.
func (k Kind[T]) fieldOf(word string) (Field[T], string) {
	key, value, _ := strings.Cut(word, "=")
	return k.Fields[slices.IndexFunc(k.Fields, func(f Field[T]) bool { return f.Key == key })], value
}
