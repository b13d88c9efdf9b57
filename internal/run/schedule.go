package run

import (
	"math/rand/v2"
	"sync/atomic"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

// schedule decides how the batches of one trace interleave.
type schedule struct {
	seed    uint64
	batches uint64
	jostle  interleave.Jostle
	racing  atomic.Bool
	// popper is the goroutine of the last pop.
	popper atomic.Uint64
}

// race makes calls at once after a delay, and waits for the queue to come to rest.
// It returns the turns that they took, unless they ran in parallel.
func (s *schedule) race(given []trace.Turn, delay time.Duration, calls []interleave.Call) (taken []interleave.Turn) {
	s.batches++
	rng := rand.New(rand.NewPCG(s.seed, s.batches))
	s.racing.Store(true)
	defer s.racing.Store(false)
	plan := interleave.Follow(given)
	switch seeded := len(given) == 0 && s.seed != 0; {
	case !interleave.Possible() || seeded && s.inParallel():
		s.jostle.Run(rng, delay, calls, synctest.Wait)
		return nil
	case seeded:
		plan = interleave.Random(rng)
	}
	defer synctest.Wait()
	return interleave.Conduct(plan, delay, calls, s.nameOf)
}

// inParallel picks one seed in four. Only in parallel do calls meet between two yield points.
func (s *schedule) inParallel() bool { return s.seed%4 == 3 }

func (s *schedule) nameOf(goroutine uint64) string {
	if goroutine == s.popper.Load() {
		return trace.Pop.String()
	}
	return ""
}

func (s *schedule) Racing() bool { return s.racing.Load() }

func (s *schedule) Yield() {
	interleave.Yield()
	s.jostle.Yield()
}
