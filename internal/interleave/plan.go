package interleave

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Plan decides which thread runs at each yield point. It has state, so use a new Plan for each call of [Conduct].
type Plan interface {
	// pick chooses among the stopped goroutines that are able to run. They are sorted by the rank of their threads.
	pick(ready []*stop) *stop
}

// Reader is the name of the call that only reads the queue. Plans seldom run it first, since it then sees no change in progress.
const Reader = "reader"

// Follow returns a plan that takes the given turns, and skips a turn whose thread cannot run. After the last turn, each thread in
// order runs for as long as it can. Threads that a turn interrupted go after the other threads, and the [Reader] goes last.
func Follow(turns []trace.Turn) Plan { return &followPlan{turns: turns} }

type followPlan struct {
	turns   []trace.Turn
	current *thread
	// stopped holds the threads that a turn interrupted, in the order in which that last happened.
	stopped []*thread
}

func (p *followPlan) pick(ready []*stop) *stop {
	for ; len(p.turns) > 0; p.turns = p.turns[1:] {
		turn := p.turns[0]
		i := slices.IndexFunc(ready, func(s *stop) bool { return strings.EqualFold(s.thread.name, turn.Who) })
		if i < 0 {
			continue
		}
		s := ready[i]
		if s.point != turn.Point || !strings.EqualFold(s.location.function, turn.Until) {
			return s
		}
		p.stopped = append(slices.DeleteFunc(p.stopped, func(t *thread) bool { return t == s.thread }), s.thread)
	}
	next := slices.MinFunc(ready, func(a, b *stop) int { return cmp.Compare(p.lateness(a.thread), p.lateness(b.thread)) })
	p.current = next.thread
	return next
}

func (p *followPlan) lateness(t *thread) int {
	switch {
	case t == p.current:
		return -1
	case t.name == Reader:
		return len(p.stopped) + 1
	default:
		return slices.Index(p.stopped, t) + 1
	}
}

// Random returns a plan that uses the PCT algorithm (Burckhardt and others, "A Randomized Scheduler with Probabilistic Guarantees
// of Finding Bugs", 2010). Each thread gets a random priority, and the ready thread with the highest priority runs. At one to three
// random yield points, the running thread's priority drops below that of the other threads.
func Random(rng *rand.Rand) Plan {
	p := &randomPlan{rng: rng, priorities: map[*thread]float64{}, dropsAtWaits: rng.IntN(2) == 0}
	if rng.IntN(3) == 0 {
		p.signalled = map[*thread]bool{}
	}
	if rng.IntN(4) > 0 {
		p.visited = map[visit]bool{}
	}
	// PCT needs the number of scheduling decisions, which is not known before the run. So guess a power of two from 4 to 64.
	choices := 4 << rng.IntN(5)
	for range []int{1, 1, 1, 2, 2, 3}[rng.IntN(6)] {
		p.drops = append(p.drops, 1+rng.IntN(choices))
	}
	return p
}

type randomPlan struct {
	rng        *rand.Rand
	priorities map[*thread]float64
	// choices counts the scheduling decisions so far. drops holds the counts at which the running thread's priority drops.
	drops   []int
	choices int
	// dropsAtWaits also drops a thread's priority just before each Cond.Wait, which is where a wake-up can be lost.
	dropsAtWaits bool
	// signalled, if not nil, holds each thread that has signalled a Cond and has yet to release its locks. The thread's priority
	// drops at its last unlock, so the woken thread runs first. That finds code that uses an object after it has queued the object.
	signalled map[*thread]bool
	// visited, if not nil, makes each line count as a decision only once for each thread. Otherwise most drops would land in loops.
	visited map[visit]bool
}

type visit struct {
	thread   *thread
	location *location
}

func (p *randomPlan) counts(s *stop) bool {
	v := visit{s.thread, s.location}
	counts := s.what != atStart && !p.visited[v]
	if p.visited != nil {
		p.visited[v] = true
	}
	return counts
}

// handsOver updates p.signalled, and reports whether s is a thread's last unlock after it signalled a Cond.
func (p *randomPlan) handsOver(s *stop) bool {
	switch {
	case p.signalled == nil:
	case s.what == atSignal || s.what == atBroadcast:
		p.signalled[s.thread] = true
	case s.what == atUnlock && s.thread.held == 0 && p.signalled[s.thread]:
		delete(p.signalled, s.thread)
		return true
	}
	return false
}

func (p *randomPlan) pick(ready []*stop) *stop {
	contenders := 0
	for _, s := range ready {
		if _, known := p.priorities[s.thread]; !known {
			p.priorities[s.thread] = p.firstPriority(s.thread)
		}
		if p.priorities[s.thread] > lowestPriority {
			contenders++
		}
	}
	next := p.highest(ready)
	if handsOver := p.handsOver(next); contenders > 1 && (p.counts(next) || handsOver) {
		p.choices++
		if slices.Contains(p.drops, p.choices) || handsOver || p.dropsAtWaits && next.what == atWait {
			p.priorities[next.thread] = -float64(p.choices)
		}
	}
	return p.highest(ready)
}

// lowestPriority is below any priority that a drop gives. The reader usually has it.
const lowestPriority = -maxStops - 1

func (p *randomPlan) firstPriority(t *thread) float64 {
	if t.name == Reader && p.rng.IntN(8) > 0 {
		return lowestPriority
	}
	return p.rng.Float64()
}

func (p *randomPlan) highest(ready []*stop) *stop {
	return slices.MaxFunc(ready, func(a, b *stop) int { return cmp.Compare(p.priorities[a.thread], p.priorities[b.thread]) })
}
