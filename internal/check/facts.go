package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Facts holds the words of some marks, in order.
type Facts []string

// NewFacts returns the set of some words.
func NewFacts(words []string) Facts { return slices.Compact(slices.Sorted(slices.Values(words))) }

// Has reports whether a word is in the set.
func (s Facts) Has(word string) bool {
	_, found := slices.BinarySearch(s, word)
	return found
}

func (s Facts) only(keep func(word string) bool) Facts {
	return slices.DeleteFunc(slices.Clone(s), func(word string) bool { return !keep(word) })
}

// Anytime returns the marks without regard to when they arose.
func (s Facts) Anytime() Facts {
	return s.only(func(word string) bool { return !strings.HasPrefix(word, LastStep) })
}

// Signature returns the marks that another failure must have too, to count as the same bug: each kind of step, and the
// step that broke the rule with the pod's place at that moment. A queue's steps count without their options, and a
// target's own steps without the values of theirs. Of the feature gates, only those given count.
func (s Facts) Signature(gates trace.Features) Facts {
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
	for feature, on := range gates {
		words = append(words, FeatureFact(feature, on))
	}
	return NewFacts(words)
}

// LastStep starts each fact about the step that broke the rule.
const LastStep = "last:"

// FeatureFact returns the fact that a feature gate had a value.
func FeatureFact(feature trace.Feature, on bool) string { return fmt.Sprintf("%s=%t", feature, on) }
