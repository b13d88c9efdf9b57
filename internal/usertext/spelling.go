package usertext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// This file words the error for a misspelt name.

// longest bounds the work done on, and the echo of, a word that is really garbage.
const longest = 64

// Unknown says that word is no valid kind of thing, and offers the nearest valid word.
func Unknown(kind, word string, valid []string) error {
	word = Clip(word)
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q", kind, word)
	}
	distance := func(to string) int {
		return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(to))
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return fmt.Errorf("unknown %s %q; did you mean %q?", kind, word, nearest)
}

// Clip shortens a word to a length that fits in a message.
func Clip(word string) string {
	if len(word) <= longest {
		return word
	}
	return strings.ToValidUTF8(word[:longest], "") + "..."
}
