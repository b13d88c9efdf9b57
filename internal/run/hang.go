package run

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/observation"
)

const (
	// To find the function that holds an endless loop, some sample must land outside the functions that it calls. So take many.
	minSamples, maxSamples = 3, 200
	sampleInterval         = 500 * time.Microsecond
	// sampleBudget limits the total time of sampling. It is reached only when many leaked goroutines make each sample slow.
	sampleBudget = 2 * time.Second
)

// stuckBubble holds the goroutines of a bubble that makes no progress. The likeliest cause of the hang comes first.
type stuckBubble []*suspect

// suspect is a goroutine of a stuck bubble, summed up over several samples. Its Frames are the frames that every sample had.
type suspect struct {
	goroutine
	// ran is true if any sample showed the goroutine running, and rested if any sample showed it durably blocked.
	ran, rested bool
}

// sampleBubble samples the stacks of a bubble: a few times if all its goroutines are blocked, and many times otherwise.
func sampleBubble(bubble bubbleID) (s stuckBubble) {
	began, moving := time.Now(), false
	for taken := 1; taken <= maxSamples; taken++ {
		earlier := s
		s = nil
		for _, g := range bubble.goroutines() {
			next := &suspect{goroutine: g, ran: isRunning(g), rested: g.Durable}
			if before := earlier.find(func(e *suspect) bool { return e.ID == g.ID }); before != nil {
				next.Frames, next.ran, next.rested = commonFrames(before.Frames, g.Frames), next.ran || before.ran, next.rested || before.rested
			}
			s, moving = append(s, next), moving || next.ran || g.State == inSyscall
		}
		if taken >= minSamples && (!moving || time.Since(began) > sampleBudget) {
			break
		}
		time.Sleep(sampleInterval)
	}
	slices.SortStableFunc(s, func(a, b *suspect) int {
		return cmp.Or(cmp.Compare(a.role(), b.role()), cmp.Compare(a.where(), b.where()))
	})
	return s
}

func (s stuckBubble) find(wanted func(*suspect) bool) *suspect {
	if i := slices.IndexFunc(s, wanted); i >= 0 {
		return s[i]
	}
	return nil
}

// hang describes the stuck bubble as a hang of the target, in the function of the likeliest suspect.
func (s stuckBubble) hang(what string) *observation.Crash {
	crash := &observation.Crash{What: what, Stacks: s.text()}
	switch {
	case len(s) == 0:
	case s[0].ran && !s[0].rested:
		crash.Where = spinningFrame(s[0].Frames).Name()
	default:
		crash.Where = s[0].where()
	}
	return crash
}

func (s stuckBubble) text() string {
	var texts []string
	for _, g := range s {
		if !strings.Contains(g.Text, "testing/synctest.Test") && !strings.Contains(g.Text, "testing.testingSynctestTest") {
			texts = append(texts, g.Text)
		}
	}
	return joinStacks(texts)
}

// The states in which a goroutine is blocked, but not durably, so that it keeps virtual time from passing.
var (
	lockStates    = []string{"sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock"}
	outsideStates = []string{"chan receive", "chan send", "select", "sync.WaitGroup.Wait", "IO wait", inSyscall}
)

const inSyscall = "syscall"

func isRunning(g goroutine) bool {
	return !g.Durable && !slices.Contains(lockStates, g.State) && !slices.Contains(outsideStates, g.State)
}

// role classifies a goroutine of a stuck bubble. A lower role is a likelier cause of the hang. The roles that end in Call are for a
// goroutine on which the suite is calling the target.
type role int

const (
	spinningCall role = iota
	// blockedCall ranks above spinning: while a call is blocked, virtual time runs so fast that a periodic loop seems to spin.
	blockedCall
	spinning
	lockedOutCall
	lockedOut
	// A restless goroutine was seen both running and blocked, as when two goroutines wake each other for ever.
	restless
	resting
	// A bystander runs none of the target's code.
	bystander
)

func (g *suspect) role() role {
	// A pop, which threads.Go starts, does not count as a stuck call: it may block for ever.
	// Nor does the adapter of a whole system, while it only waits for the system's own goroutines.
	inCall := g.calls("threads.guard") && !g.calls("threads.Go") && (!g.rested || !g.calls("traceRun.onSystem"))
	switch spins := g.ran && !g.rested; {
	case g.where() == "":
		return bystander
	case spins && inCall:
		return spinningCall
	case inCall && g.rested:
		return blockedCall
	case spins:
		return spinning
	case inCall:
		return lockedOutCall
	case g.wantsLock():
		return lockedOut
	case g.ran:
		return restless
	default:
		return resting
	}
}

func (g *suspect) where() string { return targetFrame(g.Frames).Name() }

// calls reports whether the suite's function with this name is on the stack.
func (g *suspect) calls(name string) bool {
	return slices.ContainsFunc(g.Frames, func(c StackFrame) bool { return c.IsSuite() && c.Name() == name })
}

// wantsLock reports whether the goroutine waits for a mutex. While a batch takes turns, it does so in interleave.acquire.
func (g *suspect) wantsLock() bool { return slices.Contains(lockStates, g.State) || g.calls("acquire") }

// virtualTimeError returns an error if the bubble is stuck only because of virtual time, and would not be stuck in production.
func (s stuckBubble) virtualTimeError() error {
	if s.find(func(g *suspect) bool { return g.ran && g.role() != bystander }) != nil {
		return nil
	}
	return cmp.Or(s.waitOutside(), s.sleepUnderLock())
}

func (s stuckBubble) waitOutside() error {
	waiter := s.find(func(g *suspect) bool { return !g.ran && !g.Durable && slices.Contains(outsideStates, g.State) })
	if waiter == nil {
		return nil
	}
	return fmt.Errorf("virtual time cannot pass, because %s waits (%s) for I/O or for something created outside the trace; "+
		"this is a limit of the suite, not a finding\n%s\n%s",
		cmp.Or(waiter.where(), "a goroutine"), waiter.State, OutsideAdvice, waiter.Text)
}

func (s stuckBubble) sleepUnderLock() error {
	waiter := s.find(func(g *suspect) bool { return slices.Contains(lockStates, g.State) })
	if waiter == nil {
		return nil
	}
	sleeper := s.find(func(g *suspect) bool { return g.State == "sleep" && g.seemsToHoldLock() })
	if sleeper == nil {
		return nil
	}
	return fmt.Errorf("virtual time cannot pass, because %s sleeps while it holds a mutex and %s waits for a mutex; "+
		"this is a limit of the suite, not a finding\nrelease the mutex before the sleep, or have the adapter turn the sleep off\n%s",
		sleeper.where(), cmp.Or(waiter.where(), "another goroutine"), joinStacks([]string{sleeper.Text, waiter.Text}))
}
