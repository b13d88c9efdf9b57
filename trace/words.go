package trace

import (
	"slices"
	"strconv"

	"github.com/queueconform/queueconform/internal/usertext"
)

// words maps the values of an enumeration to their names in a trace. The value is the index into names.
type words[T ~uint8] struct {
	noun  string
	names []string
}

func (w words[T]) name(value T) string {
	if int(value) >= len(w.names) {
		return w.noun + "(" + strconv.Itoa(int(value)) + ")"
	}
	return w.names[value]
}

func (w words[T]) parse(word string) (T, error) {
	i := slices.Index(w.names, word)
	if i < 0 {
		return 0, usertext.Unknown(w.noun, word, w.names)
	}
	return T(i), nil
}
