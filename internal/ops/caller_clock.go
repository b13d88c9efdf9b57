package ops

import (
	"time"

	"k8s.io/utils/clock"
)

// yieldingClock makes every reading of the time a point at which calls can interleave.
type yieldingClock struct {
	clock.RealClock
	yield func()
}

func (c yieldingClock) Now() time.Time {
	c.yield()
	return time.Now()
}

func (c yieldingClock) Since(t time.Time) time.Duration { return c.Now().Sub(t) }
