package interleave

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
)

// Jostle runs calls in parallel, and makes it likely that they overlap.
//
// It numbers the calls of Yield. One call starts at once, and each other at a number that the
// seed picks. Whoever passes that number stalls there, and at a few more, so that the others can run.
//
// Its fields are racy on purpose, since a lock would hide the target's data races.
type Jostle struct {
	seed   uint64
	passed int
	// starts holds the number at which each call starts. It is nil while none run.
	starts []int
}

const (
	// latestStart is about as often as a long call yields.
	latestStart = 20
	// stall and patience are counted in turns of Go's scheduler.
	stall, patience = 32, 256
)

// Run makes calls at once after a delay, and waits for them and then for rest.
func (j *Jostle) Run(rng *rand.Rand, delay time.Duration, calls []Call, rest func()) {
	starts := make([]int, len(calls))
	// Starting all together reaches the windows in which nobody yields.
	if together := rng.IntN(4) == 0; !together {
		for i := range starts {
			starts[i] = 1 + rng.IntN(latestStart)
		}
		// The first call is the likeliest to lead: a pop or a reader that leads has little to interrupt.
		starts[min(rng.IntN(len(calls)), rng.IntN(len(calls)))] = 0
	}
	j.reset(rng.Uint64(), starts)
	defer j.reset(0, nil)
	var running sync.WaitGroup
	for i, call := range calls {
		running.Go(func() {
			time.Sleep(delay)
			j.await(i)
			call.Run()
		})
	}
	running.Wait()
	rest()
}

//go:norace
func (j *Jostle) reset(seed uint64, starts []int) { j.seed, j.passed, j.starts = seed, 0, starts }

// await returns when it is time for a call to start, or when the calls ahead of it have had time to finish or block.
//
//go:norace
func (j *Jostle) await(call int) {
	turns := 0
	for other, start := range j.starts {
		if start < j.starts[call] || start == j.starts[call] && other < call {
			turns += patience
		}
	}
	for ; j.passed < j.starts[call] && turns > 0; turns-- {
		runtime.Gosched()
	}
}

// Yield may stall its caller, while calls run.
//
//go:norace
func (j *Jostle) Yield() {
	if j.starts == nil {
		return
	}
	j.passed++
	stalls := rand.NewPCG(j.seed, uint64(j.passed)).Uint64()%8 == 0
	// slices.Contains would not be exempt from the race detector.
	for _, start := range j.starts {
		stalls = stalls || start == j.passed
	}
	for turn := 0; stalls && turn < stall; turn++ {
		runtime.Gosched()
	}
}
