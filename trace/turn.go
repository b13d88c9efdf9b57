package trace

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/queueconform/queueconform/internal/usertext"
)

// Turn says who runs next among steps that run at once, and how far.
type Turn struct {
	// Who is a step, by its first word, or a goroutine of the target, by its outermost function.
	// The second of one name is "update-2".
	Who string
	// Until is the function in which the turn ends. With none it lasts until Who waits or is done.
	Until string
	// Point counts from 1 the yield points that Who has come to in that function.
	Point int
}

// String returns the turn's line.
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
		return turn, errors.New("point needs until, to say in which function it counts")
	}
	return turn, nil
}
