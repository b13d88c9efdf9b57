package interleave

import (
	"math/rand/v2"
	"runtime"
	"sync"
	"time"
)

// Parallel runs calls in parallel, and adds delays that make them likely to overlap.
//
// It counts the calls of [Parallel.Yield]. One call starts at once, and each other call starts when the count reaches a random
// number. The goroutine that reaches such a number pauses, as it does at a few random other counts, to let other calls run.
//
// The fields are deliberately not synchronised: a lock would hide the target's data races from the race detector.
type Parallel struct {
	seed   uint64
	passed int
	// starts holds the count of yields at which each call starts. It is nil between batches.
	starts []int
}

const (
	// latestStart is the highest count at which a call may start. A long call yields about this many times.
	latestStart = 20
	// In calls of runtime.Gosched: the length of a pause, and how long a call waits for each call that starts before it.
	stall, startWait = 32, 256
)

// Run starts calls in parallel after a delay. It waits for them, and then calls rest to wait until the target is at rest.
func (j *Parallel) Run(rng *rand.Rand, delay time.Duration, calls []Call, rest func()) {
	starts := make([]int, len(calls))
	// One time in four all calls start together, which can find races in code that never yields.
	if together := rng.IntN(4) == 0; !together {
		for i := range starts {
			starts[i] = 1 + rng.IntN(latestStart)
		}
		// Prefer an early call to start first. The late calls are a pop and the reader, which other calls can seldom disturb.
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
func (j *Parallel) reset(seed uint64, starts []int) { j.seed, j.passed, j.starts = seed, 0, starts }

// await returns when the count of yields reaches the call's start, or when the earlier calls have had time to finish or block.
//
//go:norace
func (j *Parallel) await(call int) {
	turns := 0
	for other, start := range j.starts {
		if start < j.starts[call] || start == j.starts[call] && other < call {
			turns += startWait
		}
	}
	for ; j.passed < j.starts[call] && turns > 0; turns-- {
		runtime.Gosched()
	}
}

// Yield counts one yield and sometimes pauses the calling goroutine. It does nothing between batches.
//
//go:norace
func (j *Parallel) Yield() {
	if j.starts == nil {
		return
	}
	j.passed++
	stalls := rand.NewPCG(j.seed, uint64(j.passed)).Uint64()%8 == 0
	// Not slices.Contains: go:norace does not cover the functions that this one calls.
	for _, start := range j.starts {
		stalls = stalls || start == j.passed
	}
	for turn := 0; stalls && turn < stall; turn++ {
		runtime.Gosched()
	}
}
