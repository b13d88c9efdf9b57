package run

import (
	"cmp"
	"fmt"
	"slices"
)

// excuse returns an error if only virtual time explains the standstill, so that the target would go on in a real process.
func (s standstill) excuse() error {
	if s.find(func(g *suspect) bool { return g.ran && g.role() != bystander }) != nil {
		return nil
	}
	return cmp.Or(s.waitOutside(), s.sleepUnderLock())
}

func (s standstill) waitOutside() error {
	waiter := s.find(func(g *suspect) bool { return !g.ran && !g.Durable && slices.Contains(outsideStates, g.State) })
	if waiter == nil {
		return nil
	}
	return fmt.Errorf("virtual time cannot pass, because %s waits (%s) for I/O or for something that was created outside the trace; that is no finding\n%s\n%s",
		cmp.Or(waiter.where(), "a goroutine"), waiter.State, OutsideAdvice, waiter.Text)
}

func (s standstill) sleepUnderLock() error {
	waiter := s.find(func(g *suspect) bool { return slices.Contains(lockStates, g.State) })
	if waiter == nil {
		return nil
	}
	sleeper := s.find(func(g *suspect) bool { return g.State == "sleep" && g.SeemsToHoldLock() })
	if sleeper == nil {
		return nil
	}
	return fmt.Errorf("virtual time cannot pass, because %s sleeps while it holds a mutex and %s waits for a mutex; that is no finding\n"+
		"release the mutex before the sleep, or have the adapter turn the sleep off\n%s",
		sleeper.where(), cmp.Or(waiter.where(), "another goroutine"), joinStacks([]string{sleeper.Text, waiter.Text}))
}
