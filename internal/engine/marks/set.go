package marks

import (
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Set holds the words of some marks, in order.
type Set []string

// NewSet returns the set of some words.
func NewSet(words []string) Set { return slices.Compact(slices.Sorted(slices.Values(words))) }

// Has reports whether a word is in the set.
func (s Set) Has(word string) bool {
	_, found := slices.BinarySearch(s, word)
	return found
}

// Within reports whether another set has all of s.
func (s Set) Within(other Set) bool {
	return !slices.ContainsFunc(s, func(word string) bool { return !other.Has(word) })
}

// And returns the words that both sets have.
func (s Set) And(other Set) Set { return s.only(other.Has) }

func (s Set) only(keep func(word string) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(word string) bool { return !keep(word) })
}

// Occasions returns the marks that say which step broke the rule, and where the pod then was.
func (s Set) Occasions() Set {
	return s.only(func(word string) bool { return strings.HasPrefix(word, last) && strings.Index(word, "@") > len(last) })
}

// Anytime returns the marks without regard to when they arose.
func (s Set) Anytime() Set {
	return s.only(func(word string) bool { return !strings.HasPrefix(word, last) })
}

// Signature returns the marks that another failure must have too, to count as the same bug: each kind of step, and the
// step that broke the rule with the pod's place at that moment. A queue's steps count without their options, and a
// target's own steps without the values of theirs. Of the feature gates, only those given count.
func (s Set) Signature(gates trace.Features) Set {
	words := s.only(func(word string) bool {
		word, isLast := strings.CutPrefix(word, last)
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
		words = append(words, ofFeature(feature, on))
	}
	return NewSet(words)
}
