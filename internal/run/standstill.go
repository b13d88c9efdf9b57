package run

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/queueconform/queueconform/internal/observation"
)

const (
	// A loop is told from the functions that it calls only by a sample that falls outside them, so there are many samples.
	fewestSamples, mostSamples = 3, 200
	sampleInterval             = 500 * time.Microsecond
	// sampleBudget matters only when leaked goroutines make each sample slow.
	sampleBudget = 2 * time.Second
)

// standstill is the goroutines of a bubble that makes no progress. The likeliest cause comes first.
type standstill []*suspect

// suspect is what several samples show of one goroutine. Its Calls are those that all samples have in common.
type suspect struct {
	Goroutine
	// ran and rested say that some sample showed it running, and that some sample showed it durably blocked.
	ran, rested bool
}

// examine samples the stacks of a bubble: a few times if all its goroutines are blocked, and many times if not.
func examine(bubble Bubble) (s standstill) {
	began, moving := time.Now(), false
	for taken := 1; taken <= mostSamples; taken++ {
		earlier := s
		s = nil
		for _, g := range bubble.Goroutines() {
			next := &suspect{Goroutine: g, ran: isRunning(g), rested: g.Durable}
			if before := earlier.find(func(e *suspect) bool { return e.ID == g.ID }); before != nil {
				next.Frames, next.ran, next.rested = commonFrames(before.Frames, g.Frames), next.ran || before.ran, next.rested || before.rested
			}
			s, moving = append(s, next), moving || next.ran || g.State == inSyscall
		}
		if taken >= fewestSamples && (!moving || time.Since(began) > sampleBudget) {
			break
		}
		time.Sleep(sampleInterval)
	}
	slices.SortStableFunc(s, func(a, b *suspect) int {
		return cmp.Or(cmp.Compare(a.role(), b.role()), cmp.Compare(a.where(), b.where()))
	})
	return s
}

func (s standstill) find(wanted func(*suspect) bool) *suspect {
	if i := slices.IndexFunc(s, wanted); i >= 0 {
		return s[i]
	}
	return nil
}

// hang blames the standstill on the target.
func (s standstill) hang(what string) *observation.Crash {
	crash := &observation.Crash{What: what, Stacks: s.text()}
	if len(s) > 0 {
		crash.Where = s[0].where()
	}
	return crash
}

func (s standstill) text() string {
	var texts []string
	for _, g := range s {
		if !strings.Contains(g.Text, "testing/synctest.Test") && !strings.Contains(g.Text, "testing.testingSynctestTest") {
			texts = append(texts, g.Text)
		}
	}
	return joinStacks(texts)
}

// The runtime's words for goroutines that are blocked and yet keep virtual time from passing.
var (
	lockStates    = []string{"sync.Mutex.Lock", "sync.RWMutex.Lock", "sync.RWMutex.RLock"}
	outsideStates = []string{"chan receive", "chan send", "select", "sync.WaitGroup.Wait", "IO wait", inSyscall}
)

const inSyscall = "syscall"

func isRunning(g Goroutine) bool {
	return !g.Durable && !slices.Contains(lockStates, g.State) && !slices.Contains(outsideStates, g.State)
}

// role is a goroutine's part in a standstill. The lower it is, the more the goroutine says about the cause.
type role int

const (
	spinningCall role = iota
	// While a call is durably blocked, virtual time races ahead, and a loop on a timer looks as if it spins.
	blockedCall
	spinning
	lockedOutCall
	lockedOut
	// restless goroutines run and rest in turn, as two do that wake each other for ever.
	restless
	resting
	// A bystander runs none of the target's code.
	bystander
)

func (g *suspect) role() role {
	// A pop may block for as long as it likes.
	inCall := g.calls("threads.guard") && !g.calls("threads.Go")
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

func (g *suspect) where() string { return TargetFrame(g.Frames).Name() }

// calls reports whether a function of the suite is on the stack.
func (g *suspect) calls(name string) bool {
	return slices.ContainsFunc(g.Frames, func(c StackFrame) bool { return c.IsSuite() && c.Name() == name })
}

// wantsLock includes a wait in package interleave, which stands in for a mutex while steps take turns.
func (g *suspect) wantsLock() bool { return slices.Contains(lockStates, g.State) || g.calls("acquire") }
