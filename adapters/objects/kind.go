// Package objects defines the custom steps that create, change and delete API objects in a whole system.
//
// A [Kind] lists the names that its objects can have, and each [Field] lists its possible values. That one declaration determines
// the step's syntax in a trace, the random steps that are generated, and the write to the API server:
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

// Kind defines the step that writes objects of one Kubernetes kind, whose Go type is T.
type Kind[T apiserver.Object] struct {
	// Step is the word after "do" in a trace, such as "node". Names lists the names that the objects can have.
	Step     string
	Names    []string
	Resource apiserver.Resource
	// New returns an object with no field set by a step yet. It need not set the object's name.
	New func(name string) T
	// Fields lists what a step can set, in the order in which [Kind.AllSteps] puts the words.
	Fields []Field[T]
	// Valid reports whether a real API server would accept an object, and may fill in its defaults. before is nil for a new object.
	Valid func(o, before apiserver.Object) bool
	// Complete, if set, is called after a step has set a field, and before Valid. It fills in what a client derives from other objects.
	Complete func(*apiserver.Server, T)
	// Conflicts, if set, reports whether a valid object contradicts the stored objects, so that no real client would write it.
	Conflicts func(*apiserver.Server, T) bool
	// Protected, if set, reports whether a finalizer or an admission plugin would keep an object from being deleted.
	Protected func(*apiserver.Server, T) bool
	// Finalized says that the system under test removes the kind's finalizers, so that a deleted object first only terminates.
	Finalized bool
}

// AnyKind is implemented by every [Kind], so that kinds with different Go types can share a list.
type AnyKind interface {
	Describe() Description
	Apply(s *apiserver.Server, name string, words []string, beforeCreate func(apiserver.Object) error) (applied bool, err error)
	AllSteps() []target.Step
}

// Description gives the step name and the API resource of a [Kind], and an example of its objects.
type Description struct {
	Step     string
	Resource apiserver.Resource
	Example  apiserver.Object
}

// Describe implements [AnyKind].
func (k Kind[T]) Describe() Description { return Description{k.Step, k.Resource, k.New(k.Names[0])} }

// Deleted is the word that makes a step delete its object, as in "do node n1 deleted".
const Deleted = "deleted"

// Apply runs a step, given the object's name and the words after the name. It returns false if the step changes nothing, or if a
// real cluster would refuse it. beforeCreate is called, and may modify a new object, just before the object is stored.
func (k Kind[T]) Apply(s *apiserver.Server, name string, words []string, beforeCreate func(apiserver.Object) error) (applied bool, err error) {
	switch o := s.Find(k.Resource, "", name); {
	case slices.Contains(words, Deleted):
		if o == nil || k.Protected != nil && k.Protected(s, o.(T)) {
			return false, nil
		}
		if k.Finalized {
			return o.GetDeletionTimestamp() == nil, s.RequestDeletion(k.Resource, o)
		}
		return true, s.Delete(k.Resource, o)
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
	return true, s.Add(k.Resource, o)
}

// update makes a separate write for each word, so that a finding can name the single change that caused it.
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
	if k.Complete != nil {
		k.Complete(s, o)
	}
	return k.Valid(o, before) && (k.Conflicts == nil || !k.Conflicts(s, o))
}

// fieldOf returns the field and the value of a word such as cpu=2. The suite passes only words that the kind declares.
func (k Kind[T]) fieldOf(word string) (Field[T], string) {
	key, value, _ := strings.Cut(word, "=")
	return k.Fields[slices.IndexFunc(k.Fields, func(f Field[T]) bool { return f.Key == key })], value
}
