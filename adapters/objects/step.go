package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
)

// Word is one word of a step about an object of type T. A [Field] is the word that sets any of its values.
type Word[T apiserver.Object] interface{ Any() Choice[T] }

// Choice is a [Word] that is drawn from some alternatives.
type Choice[T apiserver.Object] struct {
	// alternatives holds each as many times as its weight. An empty alternative leaves the word out.
	alternatives []string
}

// Any returns the choice among all of the field's values.
func (f Field[T]) Any() Choice[T] { return f.Is(f.Values...) }

// Is returns the choice among some of the field's values.
func (f Field[T]) Is(values ...string) (c Choice[T]) {
	for _, value := range values {
		c.alternatives = append(c.alternatives, f.Key+"="+value)
	}
	return c
}

// Maybe sets any of the field's values half of the time, and otherwise leaves the word out.
func (f Field[T]) Maybe() Choice[T] { return f.Any().leftOut(len(f.Values)) }

// Any implements [Word].
func (c Choice[T]) Any() Choice[T] { return c }

// Or adds the alternatives of another word.
func (c Choice[T]) Or(other Word[T]) Choice[T] {
	return Choice[T]{slices.Concat(c.alternatives, other.Any().alternatives)}
}

// OrNothing adds the alternative of leaving the word out.
func (c Choice[T]) OrNothing() Choice[T] { return c.leftOut(1) }

// Weighted gives each alternative a weight, in order.
func (c Choice[T]) Weighted(weights ...int) Choice[T] {
	return Choice[T]{weighted(c.alternatives, weights)}
}

func (c Choice[T]) leftOut(weight int) Choice[T] {
	return Choice[T]{slices.Concat(make([]string, weight), c.alternatives)}
}

func weighted(items []string, weights []int) (repeated []string) {
	for i, item := range items {
		repeated = append(repeated, slices.Repeat([]string{item}, weights[i])...)
	}
	return repeated
}

// Named returns the kind with only some of its names, for a step about those objects.
func (k Kind[T]) Named(names ...string) Kind[T] {
	k.Names = names
	return k
}

// Weighted returns the kind with a weight for each of its names, in order.
func (k Kind[T]) Weighted(weights ...int) Kind[T] { return k.Named(weighted(k.Names, weights)...) }

// Form is a [target.Step.Form].
type Form string

// Write returns the step that creates one of the kind's objects, or changes it if it exists.
func (k Kind[T]) Write(words ...Word[T]) Form {
	form := k.Step + " " + strings.Join(k.Names, "|")
	for _, word := range words {
		form += " " + strings.Join(word.Any().alternatives, "|")
	}
	return Form(form)
}

// Delete returns the step that deletes one of the kind's objects.
func (k Kind[T]) Delete() Form { return k.Write() + " " + Deleted }

// Anything is the theme of the steps from [Kind.AllSteps].
const Anything = "anything"

// AllSteps returns forms that between them allow every step of the kind. They let
// a user write any step by hand, and let the shrinker drop any word.
func (k Kind[T]) AllSteps() []target.Step {
	var words []Word[T]
	for _, field := range k.Fields {
		// The more fields there are, the more often each is left out.
		words = append(words, field.Any().leftOut(len(field.Values)*max(len(k.Fields)/3, 1)))
	}
	return []target.Step{
		{Form: string(k.Write(words...)), Theme: Anything, Weight: len(k.Fields) * len(k.Fields) / 4},
		{Form: string(k.Delete()), Theme: Anything},
	}
}

// Theme is a set of steps that affect each other. A trace draws from a few themes, and from every theme with no name.
type Theme struct {
	Name string
	// Opening holds the steps that most traces of the theme start with, in order. Steps are then drawn, each as often as another.
	Opening, Steps []Form
	// Weight is that of each step. Zero is 20.
	Weight int
}

// StepsOf returns the steps of some themes.
func StepsOf(themes ...Theme) (steps []target.Step) {
	const usualWeight = 20
	for _, theme := range themes {
		for _, form := range theme.Opening {
			steps = append(steps, target.Step{Form: string(form), Theme: theme.Name, Opens: true})
		}
		for _, form := range theme.Steps {
			steps = append(steps, target.Step{Form: string(form), Theme: theme.Name, Weight: cmp.Or(theme.Weight, usualWeight)})
		}
	}
	return steps
}
