package interleave_test

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/queueconform/queueconform/internal/build"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

// An ordinary build has no yield points, so this test builds the package's tests again with them, and runs that binary.
func TestInABuildWithYieldPoints(t *testing.T) {
	if interleave.HasYieldPoints() {
		t.Run("a lost wake-up is found, and its turns repeat it", lostWakeUp)
		t.Run("Story gives the lines at which turns start and end", story)
		t.Run("a waiting writer blocks new readers", waitingWriter)
		t.Run("a busy loop does not starve the other calls", spinner)
		t.Run("a turn ends at a lock that is held", heldLock)
		t.Run("a timer that fires with the batch takes turns", dueTimer)
		t.Run("Yield is a yield point only outside a lock", yieldUnderLock)
		return
	}
	how := build.Options{Yields: true, Scratch: t.TempDir(), Slow: func(string) {}, Note: func(text string) { t.Fatal(text) }}
	binary, err := build.Build(t.Context(), build.Spec{Path: "."}, how)
	if err != nil {
		t.Fatal(err)
	}
	if output, err := exec.CommandContext(t.Context(), binary.Path, "-test.timeout=1m").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func conduct(plan interleave.Plan, calls ...interleave.Call) []interleave.Turn {
	return interleave.Conduct(plan, 0, calls, func(uint64) string { return "" })
}

// latch can lose a wake-up, because it broadcasts without holding its condition's lock.
type latch struct {
	cond        sync.Cond
	mu, ownLock sync.Mutex
	open, woken bool
}

func (l *latch) isOpen() bool {
	l.ownLock.Lock()
	defer l.ownLock.Unlock()
	return l.open
}

func (l *latch) wait() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for !l.isOpen() {
		l.cond.Wait()
	}
	l.woken = true
}

func (l *latch) release() {
	l.ownLock.Lock()
	l.open = true
	l.ownLock.Unlock()
	l.cond.Broadcast()
}

func raceLatch(t *testing.T, plan interleave.Plan) (turns []interleave.Turn, woken bool) {
	synctest.Test(t, func(*testing.T) {
		l := &latch{}
		l.cond.L = &l.mu
		turns = conduct(plan, interleave.Call{Name: "start", Run: func() { go l.wait() }}, interleave.Call{Name: "release", Run: l.release})
		woken = l.woken
		l.cond.Broadcast()
	})
	return turns, woken
}

func lostWakeUp(t *testing.T) {
	lost := 0
	for seed := range uint64(300) {
		turns, woken := raceLatch(t, interleave.Random(rand.New(rand.NewPCG(seed, 0))))
		var given []trace.Turn
		for _, turn := range turns {
			given = append(given, turn.Turn)
		}
		again, wokenAgain := raceLatch(t, interleave.Follow(given))
		if wokenAgain != woken || !slices.Equal(interleave.Story(again), interleave.Story(turns)) {
			t.Fatalf("seed %d took %q, and then %q", seed, interleave.Story(turns), interleave.Story(again))
		}
		if !woken {
			lost++
		}
	}
	if lost == 0 || lost > 150 {
		t.Errorf("%d of 300 plans lose the wake-up", lost)
	}
}

// The expected text has the line numbers of the Lock and the Wait in latch.wait.
func story(t *testing.T) {
	turns, woken := raceLatch(t, interleave.Follow([]trace.Turn{{Who: "start"}, {Who: "latch.wait", Until: "latch.wait", Point: 2}}))
	want := `start ran until it finished or blocked
latch.wait ran from interleave/turns_test.go:58 up to the wait at interleave/turns_test.go:61
release ran until it finished or blocked
latch.wait ran until it finished or blocked`
	if got := strings.Join(interleave.Story(turns), "\n"); got != want || woken {
		t.Errorf("woken is %t after\n%s", woken, got)
	}
}

type shelf struct {
	mu    sync.RWMutex
	order []string
}

func (s *shelf) read(name string) interleave.Call {
	return interleave.Call{Name: name, Run: func() {
		s.mu.RLock()
		s.order = append(s.order, name)
		s.mu.RUnlock()
	}}
}

func (s *shelf) browse() {
	s.mu.RLock()
	defer s.mu.RUnlock()
	(&latch{}).isOpen()
}

func (s *shelf) write() {
	s.mu.Lock()
	s.order = append(s.order, "write")
	s.mu.Unlock()
}

func waitingWriter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &shelf{}
		plan := interleave.Follow([]trace.Turn{{Who: "browse", Until: "latch.isOpen", Point: 1}, {Who: "write"}, {Who: "read"}, {Who: "browse"}})
		conduct(plan, interleave.Call{Name: "browse", Run: s.browse}, interleave.Call{Name: "write", Run: s.write}, s.read("read"))
		if !slices.Equal(s.order, []string{"write", "read"}) {
			t.Errorf("the order was %q", s.order)
		}
	})
}

func spinner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l, spins := &latch{}, 0
		spin := func() {
			for !l.isOpen() {
				spins++
			}
		}
		conduct(interleave.Follow(nil), interleave.Call{Name: "spin", Run: spin}, interleave.Call{Name: "release", Run: l.release})
		if spins == 0 {
			t.Error("the second call went first")
		}
	})
}

func heldLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &shelf{}
		plan := interleave.Follow([]trace.Turn{{Who: "browse", Until: "latch.isOpen", Point: 1}, {Who: "write"}})
		story := interleave.Story(conduct(plan, interleave.Call{Name: "browse", Run: s.browse}, interleave.Call{Name: "write", Run: s.write}))
		if len(story) != 4 || !strings.HasPrefix(story[1], "write ran until it found the lock taken, at interleave/turns_test.go:") {
			t.Errorf("got %q", story)
		}
	})
}

func dueTimer(t *testing.T) {
	for first, want := range map[string][]string{"shelf.write": {"write", "read"}, "read": {"read", "write"}} {
		synctest.Test(t, func(t *testing.T) {
			s := &shelf{}
			time.AfterFunc(time.Second, s.write)
			plan := interleave.Follow([]trace.Turn{{Who: first}})
			interleave.Conduct(plan, time.Second, []interleave.Call{s.read("read")}, func(uint64) string { return "" })
			if !slices.Equal(s.order, want) {
				t.Errorf("with a turn for %s first, the order was %q", first, s.order)
			}
		})
	}
}

// yieldTwice has three yield points: the lock, the unlock and the second Yield.
func (s *shelf) yieldTwice() {
	s.mu.Lock()
	interleave.Yield()
	s.mu.Unlock()
	s.order = append(s.order, "before")
	interleave.Yield()
	s.order = append(s.order, "after")
}

func yieldUnderLock(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &shelf{}
		plan := interleave.Follow([]trace.Turn{{Who: "yield", Until: "shelf.yieldTwice", Point: 3}})
		conduct(plan, interleave.Call{Name: "yield", Run: s.yieldTwice}, s.read("read"))
		if !slices.Equal(s.order, []string{"before", "read", "after"}) {
			t.Errorf("the order was %q", s.order)
		}
	})
}
