package usertext

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxWordBytes limits how much of a user's word is compared and printed, since the word may be a whole line of garbage.
const maxWordBytes = 64

// Unknown returns an error that suggests the nearest valid word, such as: unknown step "pup"; did you mean "pop"?
func Unknown(what, word string, valid []string) error {
	word = Clip(word)
	if len(valid) == 0 {
		return fmt.Errorf("unknown %s %q", what, word)
	}
	distance := func(to string) int {
		return levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(to))
	}
	nearest := slices.MinFunc(valid, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
	return fmt.Errorf("unknown %s %q; did you mean %q?", what, word, nearest)
}

// Clip cuts a word to 64 bytes and adds "...", so that it fits in a message. It returns a shorter word unchanged.
func Clip(word string) string {
	if len(word) <= maxWordBytes {
		return word
	}
	return strings.ToValidUTF8(word[:maxWordBytes], "") + "..."
}
