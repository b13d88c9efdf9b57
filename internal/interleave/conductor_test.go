package interleave

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// These tests need no yield points. turns_test.go tests the conductor in a build that has them.

func TestAGoroutineCanGoOnlyIfItsLockIsFree(t *testing.T) {
	var mu sync.Mutex
	c, wants := &conductor{}, &stop{lock: &mu}
	if !c.canGo(wants) || !mu.TryLock() {
		t.Fatal("canGo refused a free lock, or left it locked")
	}
	if c.canGo(wants) || !c.canGo(&stop{}) {
		t.Error("a held lock must block only the goroutine that wants it")
	}
}

type readSide struct{ rw *sync.RWMutex }

func (r readSide) TryLock() bool { return r.rw.TryRLock() }
func (r readSide) Unlock()       { r.rw.RUnlock() }

func TestAReaderWaitsBehindAWriterThatIsBlocked(t *testing.T) {
	var rw sync.RWMutex
	reader, writer := &stop{lock: readSide{&rw}, writer: &rw}, &stop{lock: &rw}
	alone, both := &conductor{stopped: []*stop{reader}}, &conductor{stopped: []*stop{reader, writer}}
	if !both.canGo(reader) || !both.canGo(writer) {
		t.Error("either goroutine may take a free lock")
	}
	rw.RLock()
	defer rw.RUnlock()
	if !alone.canGo(reader) || both.canGo(reader) || both.canGo(writer) {
		t.Error("a second reader may share the lock only if no writer waits")
	}
}

func TestThreadsWithTheSameNameAreNumbered(t *testing.T) {
	var ts threads
	var names []string
	for _, name := range []string{"update", "pop", "update", "update"} {
		names = append(names, ts.add(name).name)
	}
	if !slices.Equal(names, []string{"update", "pop", "update-2", "update-3"}) {
		t.Errorf("got %q", names)
	}
}

func TestACallUnderALockIsNotCountedAsAYieldPoint(t *testing.T) {
	ts := threads{ofGoroutine: map[uint64]*thread{}, name: func(uint64) string { return "pop" }}
	site, _ := here()
	var points []int
	for _, what := range []string{atCall, atLock, atCall, atUnlock, atCall} {
		s := &stop{goroutine: 7, what: what, site: site}
		ts.identify([]*stop{s})
		points = append(points, s.point)
	}
	if !slices.Equal(points, []int{1, 2, 0, 3, 4}) || len(ts.all) != 1 || ts.all[0].name != "pop" {
		t.Errorf("got the points %v on %d threads", points, len(ts.all))
	}
}

func TestParallelMakesEveryCallAfterTheDelayAndThenWaitsForRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var j Parallel
		for seed := range uint64(20) {
			var onTime atomic.Int32
			due, finished := time.Now().Add(time.Second), int32(0)
			call := Call{Run: func() {
				if j.Yield(); time.Now().Equal(due) {
					onTime.Add(1)
				}
			}}
			j.Run(rand.New(rand.NewPCG(seed, 0)), time.Second, []Call{call, call, call}, func() { finished = onTime.Load() })
			if finished != 3 {
				t.Errorf("seed %d: %d of 3 calls had run on time when rest was called", seed, finished)
			}
		}
	})
}
