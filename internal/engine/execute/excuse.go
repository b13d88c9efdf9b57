package execute

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/queueconform/queueconform/internal/engine/stacks"
)

// excuse returns an error if only virtual time explains the standstill, so that the target would go on in a real process.
func (s standstill) excuse() error {
	if s.find(func(g *suspect) bool { return g.ran && g.role() != bystander }) != nil {
		return nil
	}
	return s.waitOutside()
}

func (s standstill) waitOutside() error {
	waiter := s.find(func(g *suspect) bool { return !g.ran && !g.Durable && slices.Contains(outsideStates, g.State) })
	if waiter == nil {
		return nil
	}
	return fmt.Errorf("virtual time cannot pass, because %s waits (%s) for I/O or for something that was created outside the trace; that is no finding\n%s\n%s",
		cmp.Or(waiter.where(), "a goroutine"), waiter.State, stacks.OutsideAdvice, waiter.Text)
}
