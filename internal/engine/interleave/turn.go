package interleave

import (
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// Turn is one that was taken. Given to [Follow], it is taken again.
type Turn struct {
	trace.Turn
	// at is where the thread then stood, or nil if it was done or waited for something other than a lock.
	at *stop
	// afterword says that the reader started when all the others were done.
	afterword bool
}

// Story tells who ran up to where, and who went next.
func Story(turns []Turn) (lines []string) {
	for _, turn := range turns {
		if turn.afterword {
			break
		}
		lines = append(lines, turn.story())
	}
	return lines
}

func (t Turn) story() string {
	switch {
	case t.at == nil:
		return t.Who + " ran until it was done, or waited"
	case t.Until == "":
		return fmt.Sprintf("%s ran until it found the lock taken, at %s", t.Who, t.at.place.line)
	case t.at.what == atUnlock:
		return fmt.Sprintf("%s ran until it had unlocked, at %s", t.Who, t.at.place.line)
	default:
		return fmt.Sprintf("%s ran up to the %s at %s", t.Who, t.at.what, t.at.place.line)
	}
}

// log gathers the turns.
type log struct {
	turns   []Turn
	current *thread
}

// note takes down who was picked among those that were ready. If that is another, it ends the turn of the last.
func (l *log) note(next *stop, ready, stopped []*stop) {
	if next.thread == l.current {
		return
	}
	if i := slices.IndexFunc(stopped, func(s *stop) bool { return s.thread == l.current }); i >= 0 && l.current != nil {
		last := &l.turns[len(l.turns)-1]
		if last.at = stopped[i]; slices.Contains(ready, last.at) {
			last.Until, last.Point = last.at.place.function, last.at.point
		}
	}
	afterword := next.thread.name == Reader && next.what == atStart && len(stopped) == 1
	l.turns, l.current = append(l.turns, Turn{Turn: trace.Turn{Who: next.thread.name}, afterword: afterword}), next.thread
}
