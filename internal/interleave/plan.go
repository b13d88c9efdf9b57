package interleave

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Plan decides who runs at each yield point. It serves one [Conduct].
type Plan interface {
	// pick returns one of the stops that can go on, which come in the order of their threads.
	pick(ready []*stop) *stop
}

// Reader names the call that only reads. Plans seldom let it go first, since it has little to interrupt.
const Reader = "reader"

// Follow returns the plan that takes some turns, and passes over those whose thread cannot run.
// After them each thread runs for as long as it can, in order, but those that a turn stopped go last.
func Follow(turns []trace.Turn) Plan { return &script{turns: turns} }

type script struct {
	turns   []trace.Turn
	current *thread
	// stopped holds the threads whose turns were cut short, the latest last.
	stopped []*thread
}

func (p *script) pick(ready []*stop) *stop {
	for ; len(p.turns) > 0; p.turns = p.turns[1:] {
		turn := p.turns[0]
		i := slices.IndexFunc(ready, func(s *stop) bool { return strings.EqualFold(s.thread.name, turn.Who) })
		if i < 0 {
			continue
		}
		s := ready[i]
		if s.point != turn.Point || !strings.EqualFold(s.place.function, turn.Until) {
			return s
		}
		p.stopped = append(slices.DeleteFunc(p.stopped, func(t *thread) bool { return t == s.thread }), s.thread)
	}
	next := slices.MinFunc(ready, func(a, b *stop) int { return cmp.Compare(p.lateness(a.thread), p.lateness(b.thread)) })
	p.current = next.thread
	return next
}

func (p *script) lateness(t *thread) int {
	switch {
	case t == p.current:
		return -1
	case t.name == Reader:
		return len(p.stopped) + 1
	default:
		return slices.Index(p.stopped, t) + 1
	}
}

// Random returns a plan by the method PCT (Burckhardt and others, "A Randomized Scheduler with
// Probabilistic Guarantees of Finding Bugs", 2010). Each thread gets a random priority, and the
// highest that is ready runs. At a few random choices, the one that runs drops below all the others.
func Random(rng *rand.Rand) Plan {
	p := &pct{rng: rng, priorities: map[*thread]float64{}, dropsAtWaits: rng.IntN(2) == 0}
	if rng.IntN(4) > 0 {
		p.visited = map[visit]bool{}
	}
	// The method wants the number of choices, which only the run will show. So that is drawn too, as a power of two.
	choices := 4 << rng.IntN(5)
	for range []int{1, 1, 1, 2, 2, 3}[rng.IntN(6)] {
		p.drops = append(p.drops, 1+rng.IntN(choices))
	}
	return p
}

type pct struct {
	rng        *rand.Rand
	priorities map[*thread]float64
	// drops holds the choices at which a thread drops, and choices counts those so far.
	drops   []int
	choices int
	// dropsAtWaits makes each wait a drop too, since a thread that is about to sleep can miss what the others do meanwhile.
	dropsAtWaits bool
	// visited, which most plans have, makes a line count once for each thread. A loop would take most drops otherwise.
	visited map[visit]bool
}

type visit struct {
	thread *thread
	place  *place
}

func (p *pct) counts(s *stop) bool {
	v := visit{s.thread, s.place}
	counts := s.what != atStart && !p.visited[v]
	if p.visited != nil {
		p.visited[v] = true
	}
	return counts
}

func (p *pct) pick(ready []*stop) *stop {
	contenders := 0
	for _, s := range ready {
		if _, known := p.priorities[s.thread]; !known {
			p.priorities[s.thread] = p.firstPriority(s.thread)
		}
		if p.priorities[s.thread] > idle {
			contenders++
		}
	}
	if next := p.highest(ready); contenders > 1 && p.counts(next) {
		p.choices++
		if slices.Contains(p.drops, p.choices) || p.dropsAtWaits && next.what == atWait {
			p.priorities[next.thread] = -float64(p.choices)
		}
	}
	return p.highest(ready)
}

// idle is below the priority that any drop gives.
const idle = -mostStops - 1

func (p *pct) firstPriority(t *thread) float64 {
	if t.name == Reader && p.rng.IntN(8) > 0 {
		return idle
	}
	return p.rng.Float64()
}

func (p *pct) highest(ready []*stop) *stop {
	return slices.MaxFunc(ready, func(a, b *stop) int { return cmp.Compare(p.priorities[a.thread], p.priorities[b.thread]) })
}
