package interleave

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// Turn is a turn that a thread took. Passing the embedded trace.Turn values to [Follow] repeats the interleaving.
type Turn struct {
	trace.Turn
	// from is where a background goroutine was stopped before its first turn. It is nil for every other turn.
	from *stop
	// at is where the turn ended. It is nil if the thread finished, or blocked on something other than a lock.
	at *stop
	// lateReader is true if the reader started after every other thread had finished or blocked. Story leaves such a turn out.
	lateReader bool
}

// Story describes turns for a report, one line each: which thread ran, and up to which line of the target's code.
func Story(turns []Turn) (lines []string) {
	for _, turn := range turns {
		if turn.lateReader {
			break
		}
		lines = append(lines, turn.story())
	}
	return lines
}

func (t Turn) story() string {
	ran := t.Who + " ran "
	if t.from != nil {
		ran += "from " + t.from.location.line + " "
	}
	switch {
	case t.at == nil:
		return ran + "until it finished or blocked"
	case t.Until == "":
		return ran + "until it found the lock taken, at " + t.at.location.line
	case t.at.what == atUnlock:
		return ran + "until it had unlocked, at " + t.at.location.line
	default:
		return ran + "up to the " + t.at.what + " at " + t.at.location.line
	}
}

// turnLog records the turns of a batch.
type turnLog struct {
	turns   []Turn
	current *thread
}

// note records that the plan picked next. If next belongs to a different thread than before, note ends one turn and starts another.
func (l *turnLog) note(next *stop, ready, stopped []*stop) {
	if next.thread == l.current {
		return
	}
	if i := slices.IndexFunc(stopped, func(s *stop) bool { return s.thread == l.current }); i >= 0 && l.current != nil {
		last := &l.turns[len(l.turns)-1]
		if last.at = stopped[i]; slices.Contains(ready, last.at) {
			last.Until, last.Point = last.at.location.function, last.at.point
		}
	}
	turn := Turn{Turn: trace.Turn{Who: next.thread.name}}
	if next.what == atStart {
		turn.lateReader = turn.Who == Reader && len(stopped) == 1
	} else if !slices.ContainsFunc(l.turns, func(earlier Turn) bool { return earlier.Who == turn.Who }) {
		turn.from = next
	}
	l.turns, l.current = append(l.turns, turn), next.thread
}
