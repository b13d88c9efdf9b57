package interleave

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// Turn is one that was taken. Given to [Follow], it is taken again.
type Turn struct {
	trace.Turn
	// from is where a goroutine of the target's own stood before its first turn.
	from *stop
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
	ran := t.Who + " ran "
	if t.from != nil {
		ran += "from " + t.from.place.line + " "
	}
	switch {
	case t.at == nil:
		return ran + "until it was done, or waited"
	case t.Until == "":
		return ran + "until it found the lock taken, at " + t.at.place.line
	case t.at.what == atUnlock:
		return ran + "until it had unlocked, at " + t.at.place.line
	default:
		return ran + "up to the " + t.at.what + " at " + t.at.place.line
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
	turn := Turn{Turn: trace.Turn{Who: next.thread.name}}
	if next.what == atStart {
		turn.afterword = turn.Who == Reader && len(stopped) == 1
	} else if !slices.ContainsFunc(l.turns, func(earlier Turn) bool { return earlier.Who == turn.Who }) {
		turn.from = next
	}
	l.turns, l.current = append(l.turns, turn), next.thread
}
