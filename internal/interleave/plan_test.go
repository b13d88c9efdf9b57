package interleave

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/trace"
)

// simulate runs a plan on threads that each start, pass two yield points in the function "f", and finish.
// It returns the name of the thread that was picked at each decision, and the turns.
func simulate(plan Plan, names ...string) (picks string, turns []Turn) {
	var ts threads
	var stopped []*stop
	for _, name := range names {
		stopped = append(stopped, &stop{what: atStart, thread: ts.add(name), location: &location{}, point: 1})
	}
	var log turnLog
	var picked []string
	lines := []*location{{"f", "q/f.go:1"}, {"f", "q/f.go:2"}}
	passed := map[*thread]int{}
	for len(stopped) > 0 {
		next := plan.pick(stopped)
		log.note(next, stopped, stopped)
		picked = append(picked, next.thread.name)
		if i, n := slices.Index(stopped, next), passed[next.thread]; n == len(lines) {
			stopped = slices.Delete(stopped, i, i+1)
		} else {
			stopped[i] = &stop{what: atLock, thread: next.thread, location: lines[n], point: n + 1}
			passed[next.thread]++
		}
	}
	return strings.Join(picked, " "), log.turns
}

func TestFollow(t *testing.T) {
	until := func(who string, point int) trace.Turn { return trace.Turn{Who: who, Until: "f", Point: point} }
	for name, c := range map[string]struct {
		turns []trace.Turn
		want  string
	}{
		"with no turns, threads run in order":       {nil, "a a a b b b c c c"},
		"a turn with no end runs the whole thread":  {[]trace.Turn{{Who: "c"}}, "c c c a a a b b b"},
		"an interrupted thread goes last":           {[]trace.Turn{until("a", 2)}, "a a b b b c c c a"},
		"interrupted threads resume in their order": {[]trace.Turn{until("b", 1), until("a", 1)}, "b a c c c b b a a"},
		"a turn for an unknown thread is skipped":   {[]trace.Turn{{Who: "z"}, {Who: "b"}}, "b b b a a a c c c"},
		"a point that is never reached is no limit": {[]trace.Turn{until("b", 9)}, "b b b a a a c c c"},
		"names are compared without case":           {[]trace.Turn{{Who: "B", Until: "F", Point: 1}}, "b a a a c c c b b"},
	} {
		if got, _ := simulate(Follow(c.turns), "a", "b", "c"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestFollowRunsTheReaderAfterAnInterruptedThread(t *testing.T) {
	if got, _ := simulate(Follow([]trace.Turn{{Who: "a", Until: "f", Point: 1}}), Reader, "a"); got != "a a a reader reader reader" {
		t.Errorf("got %q", got)
	}
}

func seeded(seed uint64) Plan { return Random(rand.New(rand.NewPCG(seed, 0))) }

func TestRandomDependsOnlyOnItsSeedAndFollowRepeatsIt(t *testing.T) {
	for seed := range uint64(200) {
		picks, turns := simulate(seeded(seed), "a", "b", Reader)
		if again, _ := simulate(seeded(seed), "a", "b", Reader); again != picks {
			t.Fatalf("seed %d picked %q, and then %q", seed, picks, again)
		}
		var given []trace.Turn
		for _, turn := range turns {
			given = append(given, turn.Turn)
		}
		if followed, _ := simulate(Follow(given), "a", "b", Reader); followed != picks {
			t.Fatalf("seed %d picked %q, but its turns %v pick %q", seed, picks, given, followed)
		}
	}
}

func TestRandomInterruptsEachThreadAtEachYieldPoint(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(300) {
		picks, _ := simulate(seeded(seed), "a", "b")
		seen[picks] = true
	}
	for _, want := range []string{"a a a b b b", "a b b b a a", "a a b b b a", "b b b a a a", "b a a a b b", "b b a a a b"} {
		if !seen[want] {
			t.Errorf("no seed picked %q", want)
		}
	}
}

func TestRandomSwitchesOnceASignallingThreadHasReleasedItsLocks(t *testing.T) {
	var ts threads
	signaller, woken := ts.add("signaller"), ts.add("woken")
	plan := &randomPlan{priorities: map[*thread]float64{signaller: 2, woken: 1}, signalled: map[*thread]bool{}}
	for _, c := range []struct {
		what string
		held int
		want *thread
	}{{atUnlock, 0, signaller}, {atBroadcast, 2, signaller}, {atUnlock, 1, signaller}, {atUnlock, 0, woken}} {
		signaller.held = c.held
		if got := plan.pick([]*stop{{what: c.what, thread: signaller}, {what: atLock, thread: woken}}).thread; got != c.want {
			t.Fatalf("at the %s with %d locks held, %s ran", c.what, c.held, got.name)
		}
	}
}

func TestRandomSeldomRunsTheReaderFirst(t *testing.T) {
	const seeds = 400
	first := 0
	for seed := range uint64(seeds) {
		if picks, _ := simulate(seeded(seed), Reader, "a"); strings.HasPrefix(picks, Reader) {
			first++
		}
	}
	if first == 0 || first > seeds/8 {
		t.Errorf("the reader ran first for %d of %d seeds", first, seeds)
	}
}

func TestStoryLeavesOutAReaderThatRanLast(t *testing.T) {
	_, turns := simulate(Follow([]trace.Turn{{Who: "a", Until: "f", Point: 2}}), "a", "b", Reader)
	want := []string{"a ran up to the lock at q/f.go:2", "b ran until it finished or blocked", "a ran until it finished or blocked"}
	if got := Story(turns); !slices.Equal(got, want) || len(turns) != 4 {
		t.Errorf("got %q for %d turns", got, len(turns))
	}
}

func TestStoryDescribesHowATurnEnded(t *testing.T) {
	at := func(what string, line int) *stop {
		return &stop{what: what, location: &location{"f", fmt.Sprint("q/f.go:", line)}}
	}
	interrupted := trace.Turn{Who: "a", Until: "f", Point: 1}
	for want, turn := range map[string]Turn{
		"a ran until it had unlocked, at q/f.go:3":         {Turn: interrupted, at: at(atUnlock, 3)},
		"a ran from q/f.go:1 up to the wait at q/f.go:3":   {Turn: interrupted, from: at(atLock, 1), at: at(atWait, 3)},
		"a ran until it found the lock taken, at q/f.go:3": {Turn: trace.Turn{Who: "a"}, at: at(atLock, 3)},
	} {
		if got := Story([]Turn{turn}); !slices.Equal(got, []string{want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
