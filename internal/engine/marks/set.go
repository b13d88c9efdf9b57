package marks

import (
	"slices"
	"strings"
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

// Minus returns the words that the other set lacks.
func (s Set) Minus(other Set) Set { return s.only(func(word string) bool { return !other.Has(word) }) }

func (s Set) only(keep func(word string) bool) Set {
	return slices.DeleteFunc(slices.Clone(s), func(word string) bool { return !keep(word) })
}

// Kinds returns the kinds of step.
func (s Set) Kinds() Set {
	return s.only(func(word string) bool { return !strings.ContainsAny(word, ":@>=") })
}

// Occasions returns the marks that say which step broke the rule, and where the pod then was.
func (s Set) Occasions() Set {
	return s.only(func(word string) bool { return strings.HasPrefix(word, last) && strings.Index(word, "@") > len(last) })
}

// Anytime returns the marks without regard to when they arose.
func (s Set) Anytime() Set {
	return s.only(func(word string) bool { return !strings.HasPrefix(word, last) })
}

// Brief leaves out the words that follow from others.
func (s Set) Brief() Set {
	return s.only(func(word string) bool {
		return !slices.ContainsFunc(s, func(other string) bool { return implies(other, word) })
	})
}

func implies(word, other string) bool {
	when := ""
	if strings.HasPrefix(other, last) {
		when = last
	}
	_, to, moves := strings.Cut(word, ">")
	return word == last+other || strings.HasPrefix(word, other+"@") || strings.HasPrefix(word, other+":") ||
		moves && strings.HasPrefix(word, when) && other == when+"@"+to
}
