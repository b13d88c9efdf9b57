package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/adapters/apiserver"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Word is a [Choice] or a [Field], as an argument of [Kind.Write]. A Field stands for the choice among all its values.
type Word[T apiserver.Object] interface{ Any() Choice[T] }

// Choice is a set of alternatives, such as zone=z1 and zone=z2, from which the generator picks one word of a step.
type Choice[T apiserver.Object] struct {
	// alternatives repeats each alternative as many times as its weight. An empty string omits the word.
	alternatives []string
}

// Any returns the choice among all of the field's values.
func (f Field[T]) Any() Choice[T] { return f.Is(f.Values...) }

// Is returns the choice among the given values of the field.
func (f Field[T]) Is(values ...string) (c Choice[T]) {
	for _, value := range values {
		c.alternatives = append(c.alternatives, f.Key+"="+value)
	}
	return c
}

// Maybe returns a choice that omits the field half of the time, and otherwise sets any of its values.
func (f Field[T]) Maybe() Choice[T] { return f.Any().omitted(len(f.Values)) }

// Any implements [Word].
func (c Choice[T]) Any() Choice[T] { return c }

// Or returns a choice among the alternatives of both c and other.
func (c Choice[T]) Or(other Word[T]) Choice[T] {
	return Choice[T]{slices.Concat(c.alternatives, other.Any().alternatives)}
}

// OrNothing returns the choice with one more alternative, which omits the word.
func (c Choice[T]) OrNothing() Choice[T] { return c.omitted(1) }

// Rarely returns a choice that omits the word three times in four.
func (c Choice[T]) Rarely() Choice[T] { return c.omitted(3 * len(c.alternatives)) }

// Weighted returns the choice with a relative weight for each of its alternatives, in order.
func (c Choice[T]) Weighted(weights ...int) Choice[T] {
	return Choice[T]{weighted(c.alternatives, weights)}
}

func (c Choice[T]) omitted(weight int) Choice[T] {
	return Choice[T]{slices.Concat(make([]string, weight), c.alternatives)}
}

func weighted(items []string, weights []int) (repeated []string) {
	for i, item := range items {
		repeated = append(repeated, slices.Repeat([]string{item}, weights[i])...)
	}
	return repeated
}

// Named returns a copy of the kind whose steps use only the given object names.
func (k Kind[T]) Named(names ...string) Kind[T] {
	k.Names = names
	return k
}

// Weighted returns a copy of the kind whose steps pick the object names with the given relative weights, in order.
func (k Kind[T]) Weighted(weights ...int) Kind[T] { return k.Named(weighted(k.Names, weights)...) }

// Form is the pattern of a step, such as "node n1|n2 zone=z1|z2". See [target.Step.Form].
type Form string

// Write returns the form of a step that sets the given words on an object, and creates the object if it does not exist.
func (k Kind[T]) Write(words ...Word[T]) Form {
	form := k.Step + " " + strings.Join(k.Names, "|")
	for _, word := range words {
		form += " " + strings.Join(word.Any().alternatives, "|")
	}
	return Form(form)
}

// Delete returns the form of a step that deletes an object.
func (k Kind[T]) Delete() Form { return k.Write() + " " + Deleted }

const sequenceSeparator = "; "

// Sequence returns a form for several steps that the generator takes one after another, usually on the same object.
func Sequence(first Form, rest ...Form) Form {
	for _, form := range rest {
		first += sequenceSeparator + form
	}
	return first
}

// Anything is the name of the theme that holds the steps from [Kind.AllSteps].
const Anything = "anything"

// AllSteps returns a write with every field optional, and a delete. Together they match every step of the kind, so a user can
// write any step by hand, and the shrinker can drop any word.
func (k Kind[T]) AllSteps() []target.Step {
	var words []Word[T]
	for _, field := range k.Fields {
		// The more fields a kind has, the more often each is omitted, so that a step sets only a few.
		words = append(words, field.Any().omitted(len(field.Values)*max(len(k.Fields)/3, 1)))
	}
	return []target.Step{
		{Form: string(k.Write(words...)), Theme: Anything, Weight: len(k.Fields) * len(k.Fields) / 4},
		{Form: string(k.Delete()), Theme: Anything},
	}
}

// Theme is a set of related steps. A random trace takes its steps from one to three named themes, and from every unnamed theme.
type Theme struct {
	Name string
	// Opening lists the steps that most traces of the theme start with, in order. Later steps are picked at random from Steps.
	Opening, Steps []Form
	// Weight is the [target.Step.Weight] of each of the Steps. Zero means 20.
	Weight int
	// Feature, if set, is a feature gate without which the generator leaves the theme out.
	Feature trace.Feature
}

// StepsOf converts themes to the list of steps for [target.Target.Steps].
func StepsOf(themes ...Theme) (steps []target.Step) {
	const usualWeight = 20
	for _, theme := range themes {
		for i, form := range slices.Concat(theme.Opening, theme.Steps) {
			sequence := strings.Split(string(form), sequenceSeparator)
			step := target.Step{Form: sequence[0], Theme: theme.Name, Opens: i < len(theme.Opening), Feature: theme.Feature}
			if len(sequence) > 1 {
				step.Then = sequence[1:]
			}
			if !step.Opens {
				step.Weight = cmp.Or(theme.Weight, usualWeight)
			}
			steps = append(steps, step)
		}
	}
	return steps
}
