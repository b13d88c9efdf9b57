package keys_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func TestAKeyHasOneAttemptAtATime(t *testing.T) {
	const readded = "add a; pop; gets a; delete a; add a"
	check(t,
		script{name: "a key added in flight stays in flight", lines: readded, want: "a in-flight, depth 0"},
		script{name: "the gauge may count a key added in flight", keys: model.KeyTraits{ActiveCountsReadded: true}, lines: readded, want: "a in-flight, depth 1"},
		script{name: "a key in flight cannot be popped", lines: readded + "; pop wait; gets a", want: "not poppable: want no pod, got a, which is in-flight"},
		script{name: "success does not lose the add", lines: readded + "; done a", want: "a active, depth 1"},
		script{name: "failure does not lose the add", lines: "add a; pop; gets a; update a label; fail a error", want: "a active, depth 1"},
		script{name: "several adds give one pop", lines: "add a; update a label; event node; pop; gets a; done a", want: "depth 0"},
	)
}

func TestStaleKeys(t *testing.T) {
	check(t,
		script{name: "a delete leaves the key", lines: "add a; delete a", want: "a active, depth 1"},
		script{name: "a waiting pop discards a stale key", lines: "add a; delete a; pop wait", want: "depth 0"},
		script{name: "a pop that returns a pod may discard a stale key", lines: "add a; add b; delete a; pop; gets b", want: "a gone or active, b in-flight, depth 0 to 1"},
		script{name: "a stale key is never returned", lines: "add a; add b; delete a; pop; gets a", want: "not poppable: want b, got a, which is not in the cache"},
		script{name: "a stale key's timer keeps running", lines: erred + "delete a; advance 1s", want: "a active, depth 1"},
		script{name: "a waiting pop discards a stale key after its backoff", lines: erred + "delete a; pop wait; advance 1s", want: "depth 0"},
		script{name: "with DeleteAdds a delete adds the key", keys: model.KeyTraits{DeleteAdds: true}, lines: "add a; pop; gets a; done a", want: "a active, depth 1"},
		script{name: "a deleted pod that fails is not requeued", lines: "add a; pop; gets a; delete a; fail a error", want: "depth 0"},
	)
}

func TestTimers(t *testing.T) {
	const (
		rejected = "add a; pop; gets a; fail a fit; "
		readded  = erred + "update a label; pop; gets a; fail a error; "
	)
	parks, swept := model.KeyTraits{Parks: true}, model.KeyTraits{Parks: true, SweptTimers: true}
	check(t,
		script{
			name: "a pop before the backoff ends", lines: erred + "pop wait; advance 400ms; gets a",
			want: "not poppable: want no pod, got a, which is in backoff until 1s; it is now 400ms",
		},
		script{name: "backoff ends on time", lines: erred + "advance 1s", want: "a active, depth 1"},
		script{name: "a sweep may be late", keys: swept, lines: erred + "advance 1900ms", want: "a active or backoff, depth 0 to 1"},
		script{name: "a sweep is at most a second late", keys: swept, lines: erred + "advance 2s", want: "a active, depth 1"},
		script{name: "a rejection backs off", lines: rejected + "advance 1s", want: "a active, depth 1"},
		script{
			name: "with Parks a rejection parks the key", keys: parks, lines: rejected + "pop wait; advance 1s; gets a",
			want: "not poppable: want no pod, got a, which is parked until 5m0s; it is now 1s",
		},
		script{name: "an event wakes a parked key", keys: parks, lines: rejected + "event node", want: "a active, depth 1"},
		script{name: "a sweep may wake a parked key late", keys: swept, lines: rejected + "advance 329s", want: "a active or unschedulable, depth 0 to 1"},
		script{name: "with NoTimeout a key stays parked", keys: parks, traits: model.Traits{NoTimeout: true}, lines: rejected + "advance 1h", want: "a unschedulable, depth 0"},
		script{name: "no backoff", traits: model.Traits{NoBackoff: true}, lines: erred + "advance 1ms", want: "a active, depth 1"},
		script{name: "an add cancels the timer, and backoff doubles", lines: readded + "advance 1900ms", want: "a backoff, depth 0"},
		script{name: "with TimerSurvivesAdd the first timer still fires", keys: model.KeyTraits{TimerSurvivesAdd: true}, lines: readded + "advance 1s", want: "a active, depth 1"},
		script{name: "with CountsAttempts an add resets the backoff", keys: model.KeyTraits{CountsAttempts: true}, lines: readded + "advance 1s", want: "a active, depth 1"},
		script{name: "a maximum of 0 turns backoff off", lines: "set max-backoff=0s; " + erred + "advance 1ms", want: "a active, depth 1"},
		script{
			name: "with UncappedFirstBackoff the first backoff ignores the maximum", keys: model.KeyTraits{UncappedFirstBackoff: true},
			lines: "set max-backoff=0s; " + erred + "advance 1ms", want: "a backoff, depth 0",
		},
	)
}

func TestParkingRestartsBackoffUnlessAttemptsCount(t *testing.T) {
	const lines = erred + "advance 1s; pop; gets a; fail a fit; advance 5m; pop; gets a; fail a error; advance 3s"
	check(t,
		script{name: "without CountsAttempts", keys: model.KeyTraits{Parks: true}, lines: lines, want: "a active, depth 1"},
		script{name: "with CountsAttempts", keys: model.KeyTraits{Parks: true, CountsAttempts: true}, lines: lines, want: "a backoff, depth 0"},
	)
}

func TestOrder(t *testing.T) {
	const overtaken = erred + "add b; advance 2s; pop; gets a"
	const woken = erred + "add b; update a label; pop; gets a"
	newestFirst := model.Traits{Compare: func(a, b model.Rank) int { return cmp.Compare(b.Stamp, a.Stamp) }}
	check(t,
		script{name: "keys pop in the order in which they became active", lines: overtaken, want: "wrong tie: want b, got a"},
		script{name: "AnyOrder accepts either key", traits: model.Traits{TieBreak: model.AnyOrder}, lines: overtaken, want: "a in-flight, b active, depth 1"},
		script{name: "Compare replaces the order", traits: newestFirst, lines: "add a; add b; pop; gets a", want: "out of turn: want b, got a"},
		script{name: "adding an active key keeps its position", lines: "add a; add b; update a label; pop; gets b", want: "wrong tie: want a, got b"},
		script{name: "a key added during backoff comes last", lines: woken, want: "wrong tie: want b, got a"},
		script{name: "with WokenKeepsTurn a woken key may come first", keys: model.KeyTraits{WokenKeepsTurn: true}, lines: woken, want: "a in-flight, b active, depth 1"},
		script{
			name: "with WokenKeepsTurn a woken key passes no older key", keys: model.KeyTraits{WokenKeepsTurn: true},
			lines: "add a; add b; pop; gets a; fail a error; update a label; pop; gets a", want: "wrong tie: want b, got a",
		},
		script{name: "a key added in flight may be ordered by the add", lines: "add a; pop; gets a; update a label; add b; fail a error; pop; gets a", want: "a in-flight, b active, depth 1"},
		script{name: "a key added in flight may be ordered by the end of its attempt", lines: "add a; pop; gets a; update a label; add b; fail a error; pop; gets b", want: "a active, b in-flight, depth 1"},
	)
}

func TestWhichPriorityWins(t *testing.T) {
	const (
		raised   = "add a; add b priority=1; update a priority=9"
		lowered  = "add b priority=1; add a priority=9; update a priority=0"
		inFlight = "add a; pop; gets a; add b priority=1; update a priority=9; fail a error"
		waiting  = "add a priority=9; pop; gets a; fail a error; add b priority=1; update a priority=0"
	)
	for priority, winners := range map[model.KeyPriority]string{
		model.NoPriority: "abbb", model.LatestPriority: "abab", model.HighestPriority: "aaaa", model.FirstPriority: "babb",
	} {
		for i, lines := range []string{raised, lowered, inFlight, waiting} {
			for _, name := range []string{"a", "b"} {
				_, mismatch := script{keys: model.KeyTraits{Priority: priority}, lines: lines + "; pop; gets " + name}.play(t)
				if (mismatch == nil) != (name == winners[i:i+1]) {
					t.Errorf("with priority %d, after %s: %s gives %v", priority, lines, name, mismatch)
				}
			}
		}
	}
}

func TestAWaitingPopGetsTheBestOfASweep(t *testing.T) {
	const both = erred + "add b priority=1; pop; gets b; "
	swept := model.KeyTraits{Priority: model.LatestPriority, SweptTimers: true, Parks: true}
	check(t,
		script{
			name: "both backoffs have ended", keys: swept, lines: both + "fail b error; pop wait; advance 1500ms; gets a",
			want: "out of turn: want b, which the same sweep released, got a",
		},
		script{
			name: "only one backoff has ended", keys: swept, lines: both + "advance 600ms; fail b error; pop wait; advance 900ms; gets a",
			want: "a in-flight, b backoff, depth 0",
		},
		script{
			name: "the keys wait in different pools", keys: swept, lines: "set max-unschedulable=1s; " + both + "fail b fit; pop wait; advance 1500ms; gets a",
			want: "a in-flight, b active or unschedulable, depth 0 to 1",
		},
	)
}

func TestSeeRemovesTheOtherPossibleStates(t *testing.T) {
	m, _ := script{keys: model.KeyTraits{SweptTimers: true}, lines: erred + "advance 1500ms"}.play(t)
	if m.Poppable() || m.See("a", trace.Gone, 0) || !m.See("a", trace.Active, 0) || !m.Poppable() || m.See("a", trace.Backoff, 0) {
		t.Error(describe(m))
	}
}

func TestCountedGivesThePriorityInTheQueue(t *testing.T) {
	m, _ := script{keys: model.KeyTraits{Priority: model.HighestPriority}, lines: "add a priority=5; update a priority=1"}.play(t)
	if got := m.Counted(trace.Active); !slices.Equal(got, []model.Rank{{Name: "a", Priority: 5}}) {
		t.Error(got)
	}
}
