package trace

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/usertext"
)

// Turn says which goroutine of a batch runs next, and where it stops.
type Turn struct {
	// Who names the goroutine: a step by its first word, or one of the target's goroutines by its outermost function.
	// If two have the same name, the second gets a suffix, as in "update-2".
	Who string
	// Until is the function in which the turn ends. If it is empty, the turn lasts until the goroutine blocks or finishes.
	Until string
	// Point says at which of the goroutine's yield points in that function the turn ends, counting from 1.
	Point int
}

// String returns the turn as a line of a trace.
func (t Turn) String() string {
	if t.Until == "" {
		return "turn " + t.Who
	}
	return fmt.Sprintf("turn %s until=%s point=%d", t.Who, t.Until, t.Point)
}

var validGoName = regexp.MustCompile(`^[\pL\pN_.-]{1,253}$`)

// parseTurn reads the words after "turn".
func parseTurn(words []string) (turn Turn, err error) {
	if len(words) == 0 || !validGoName.MatchString(words[0]) {
		return turn, errors.New("turn needs a step or a function, such as update")
	}
	turn.Who = words[0]
	for _, word := range words[1:] {
		switch key, value, _ := strings.Cut(word, "="); strings.ToLower(key) {
		case "until":
			if !validGoName.MatchString(value) {
				return turn, fmt.Errorf("until takes a function, such as Queue.Pop, not %s", quote(value))
			}
			turn.Until, turn.Point = value, max(turn.Point, 1)
		case "point":
			if turn.Point, err = strconv.Atoi(value); err != nil || turn.Point < 1 {
				return turn, fmt.Errorf("point takes a whole number from 1, not %s", quote(value))
			}
		default:
			return turn, usertext.Unknown("option of turn", key+"=", []string{"until=", "point="})
		}
	}
	if turn.Until == "" && turn.Point > 0 {
		return turn, errors.New("point= needs until=, which names the function whose yield points are counted")
	}
	return turn, nil
}
