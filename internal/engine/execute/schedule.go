package execute

import (
	"math/rand/v2"
	"runtime"
	"sync"
)

// schedule decides how calls that run at once interleave.
//
// It numbers the yield points as they are passed. One call starts at once, and
// each other at a point that the seed picks. Whoever passes that point stalls
// there, and at a few more, for long enough that the others can run.
//
// Its fields are racy on purpose, since a lock would hide the target's data races.
type schedule struct {
	seed   uint64
	active bool
	passed int
	// starts holds the point at which each call starts.
	starts []int
}

const (
	// latestStart is about as many yield points as a long call has.
	latestStart = 20
	// stall and patience are counted in turns of Go's scheduler.
	stall, patience = 6, 48
)

// oneThread keeps tests that run in parallel from restoring each other's GOMAXPROCS.
var oneThread sync.Mutex

// interleave plans some calls, and turns yielding on until end is called.
//
// Three schedules in four take the process down to one thread, where the plan
// alone decides who runs, so that an interleaving comes back. The fourth starts
// all calls together on every thread, to reach the windows that hold no yield point.
func (s *schedule) interleave(calls int) (end func()) {
	starts := make([]int, calls)
	if s.seed%4 == 3 {
		s.reset(true, starts)
		return func() { s.reset(false, nil) }
	}
	rng := rand.New(rand.NewPCG(s.seed, 0))
	for i := range starts {
		starts[i] = 1 + rng.IntN(latestStart)
	}
	// The first call is the likeliest to lead: a pop or a reader that leads has little to interrupt.
	starts[min(rng.IntN(calls), rng.IntN(calls))] = 0
	s.reset(true, starts)
	if !oneThread.TryLock() {
		// Another test is on one thread already, or hung there.
		return func() { s.reset(false, nil) }
	}
	before := runtime.GOMAXPROCS(1)
	return func() {
		s.reset(false, nil)
		runtime.GOMAXPROCS(before)
		oneThread.Unlock()
	}
}

//go:norace
func (s *schedule) reset(active bool, starts []int) { s.active, s.passed, s.starts = active, 0, starts }

//go:norace
func (s *schedule) Racing() bool { return s.active }

// await returns when it is a call's turn to start, or when the calls ahead of it have had time to finish or block.
//
//go:norace
func (s *schedule) await(call int) {
	turns := 0
	for other, start := range s.starts {
		if start < s.starts[call] || start == s.starts[call] && other < call {
			turns += patience
		}
	}
	for ; s.passed < s.starts[call] && turns > 0; turns-- {
		runtime.Gosched()
	}
}

//go:norace
func (s *schedule) Yield() {
	if !s.active {
		return
	}
	s.passed++
	stalls := rand.NewPCG(s.seed, uint64(s.passed)).Uint64()%8 == 0
	// slices.Contains would not be exempt from the race detector.
	for _, start := range s.starts {
		stalls = stalls || start == s.passed
	}
	for turn := 0; stalls && turn < stall; turn++ {
		runtime.Gosched()
	}
}
