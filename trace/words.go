package trace

import (
	"slices"
	"strconv"

	"github.com/queueconform/queueconform/internal/usertext"
)

// words spells the values of an enumeration, in order from zero.
type words[T ~uint8] struct {
	kind  string
	names []string
}

func (w words[T]) name(value T) string {
	if int(value) >= len(w.names) {
		return w.kind + "(" + strconv.Itoa(int(value)) + ")"
	}
	return w.names[value]
}

func (w words[T]) parse(word string) (T, error) {
	i := slices.Index(w.names, word)
	if i < 0 {
		return 0, usertext.Unknown(w.kind, word, w.names)
	}
	return T(i), nil
}
