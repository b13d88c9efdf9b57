package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Facts is a sorted set of the facts that describe a failing trace, such as "delete@gated".
type Facts []string

// NewFacts returns the set of the given facts.
func NewFacts(words []string) Facts {
	words = slices.Clone(words)
	slices.Sort(words)
	return slices.Compact(words)
}

// Has reports whether a fact is in the set.
func (s Facts) Has(word string) bool {
	_, found := slices.BinarySearch(s, word)
	return found
}

// With adds a fact to the set. Like append, it may reuse the memory of s.
func (s Facts) With(word string) Facts {
	if i, found := slices.BinarySearch(s, word); !found {
		return slices.Insert(s, i, word)
	}
	return s
}

func (s Facts) only(keep func(word string) bool) Facts {
	return slices.DeleteFunc(slices.Clone(s), func(word string) bool { return !keep(word) })
}

// Anytime returns the set without the facts that are specifically about the last step.
func (s Facts) Anytime() Facts {
	return s.only(func(word string) bool { return !strings.HasPrefix(word, LastStep) })
}

// Signature returns the facts that another violation must also have to count as the same bug: the types of step taken, the last
// step with the place that the pod was in, the options of custom steps (without their values), and the given feature gates.
// It keeps other name=value facts too, such as "max-backoff=0". It drops moves between places, and the options of built-in steps.
func (s Facts) Signature(features trace.Features) Facts {
	words := s.only(func(word string) bool {
		word, isLast := strings.CutPrefix(word, LastStep)
		name, _, assigns := strings.Cut(word, "=")
		switch {
		case assigns:
			return !slices.Contains(trace.KnownFeatures(), trace.Feature(name)) && !strings.Contains(name, ":")
		case strings.Contains(word, ">") || strings.HasPrefix(word, "@"):
			return false
		case strings.Contains(word, ":"):
			return strings.HasPrefix(word, trace.Do.String()+":")
		case strings.Contains(word, "@"):
			return isLast
		default:
			return true
		}
	})
	for feature, on := range features {
		words = append(words, FeatureFact(feature, on))
	}
	return NewFacts(words)
}

// LastStep is the prefix of the facts about the step that broke the rule.
const LastStep = "last:"

// FeatureFact returns the fact that records a feature gate's value, such as "GenericWorkload=true".
func FeatureFact(feature trace.Feature, on bool) string { return fmt.Sprintf("%s=%t", feature, on) }
