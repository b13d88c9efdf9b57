package shrink

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

var info = capability.Info{
	Features: map[trace.Feature]target.FeatureGate{trace.PopFromBackoff: {Default: true}},
	Custom:   capability.CustomSteps{{Form: capability.ParseForm("move a|b q1|q2|q3 |late")}},
}

func parse(t *testing.T, text string) trace.Trace {
	t.Helper()
	parsed, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

// advances returns the steps "advance 1s" to "advance Ns", except for the numbers to leave out.
func advances(n int, leaveOut ...int) (text string) {
	for i := 1; i <= n; i++ {
		if !slices.Contains(leaveOut, i) {
			text += fmt.Sprintf("advance %ds;", i)
		}
	}
	return text
}

// shrinkCase describes a bug that no trace shows except from, want and, if it is set, deadEnd.
type shrinkCase struct{ name, from, want, deadEnd string }

// shrinksWithout reports whether the case reaches want without the pass at an index. With the index -1 all passes are used.
func (c shrinkCase) shrinksWithout(t *testing.T, index int) bool {
	t.Helper()
	from := parse(t, c.from)
	want := parse(t, c.want).String()
	failing := []string{from.String(), want}
	if c.deadEnd != "" {
		failing = append(failing, parse(t, c.deadEnd).String())
	}
	s := newShrinker(from, info, func(candidate trace.Trace) (trace.Trace, bool) {
		return candidate, slices.Contains(failing, candidate.String())
	})
	passes := s.passes()
	if index >= 0 {
		passes = slices.Delete(passes, index, index+1)
	}
	return s.run(passes).String() == want
}

// casesByPass has the same order as shrinker.passes.
var casesByPass = [][]shrinkCase{
	{
		{name: "drop a pod", from: "add a; add b; pop; gate b; event node; ungate b; pop; delete b", want: "add a; pop; event node; pop"},
		{name: "drop a group", from: "add-group g; add a; update-group g; pop; update-group g; done a; delete-group g", want: "add a; pop; done a"},
	}, {
		{name: "drop all turns", from: "add a; and pop; turn pop; turn add", want: "add a; and pop"},
		{name: "drop the last turns", from: "add a; and pop; turn pop; turn add; turn pop", want: "add a; and pop; turn pop"},
		{name: "drop one turn", from: "add a; and pop; turn pop; turn add", want: "add a; and pop; turn add"},
		{name: "drop an until", from: "add a; and pop; turn pop until=Queue.Pop point=2", want: "add a; and pop; turn pop"},
	}, {
		{name: "use format 1", from: "trace 2; add a", want: "add a"},
		{name: "reset a feature gate", from: "feature SchedulerPopFromBackoffQ=false; add a", want: "feature SchedulerPopFromBackoffQ=true; add a"},
		{name: "reset the initial backoff", from: "set initial-backoff=2s max-backoff=4s; add a", want: "set max-backoff=4s; add a"},
		{name: "reset the maximum backoff", from: "set initial-backoff=2s max-backoff=4s; add a", want: "set initial-backoff=2s; add a"},
		{name: "reset the timeout and drop the wait", from: "set max-unschedulable=20s; add a; advance 20s", want: "add a"},
	}, {
		{name: "use one namespace", from: "add a; add other/a", want: "add a; add b"},
	}, {
		// The last pass drops pairs too, but only after the pods have been merged.
		{
			name: "drop a pair before merging pods", from: "add a; event node; add b; event quota", want: "add a; add b",
			deadEnd: "add a; event node; add a; event quota",
		},
	}, {
		{name: "merge two pods", from: "add a; delete b", want: "add a; delete a"},
	}, {
		{name: "pop later", from: "pop wait; add a; done a", want: "add a; pop; done a"},
		{name: "pop concurrently", from: "pop wait; add a", want: "add a; and pop"},
	}, {
		{name: "drop an option", from: "add a priority=2 hold", want: "add a hold"},
		{name: "run a batch in sequence", from: "add a; and add b", want: "add a; add b"},
		{name: "round a duration", from: "advance 1700ms", want: "advance 2s"},
	}, {
		{name: "drop three adjacent steps of a long trace", from: advances(16), want: advances(16, 2, 3, 4)},
		{name: "drop any three steps", from: advances(6), want: advances(6, 1, 3, 5)},
	}, {
		{name: "rewrite a later step", from: "add a; gate a; activate a", want: "add a; update a hold"},
		{name: "rewrite an earlier step", from: "add a; nominate a n1", want: "add a nominated=n1"},
		{name: "join two advances", from: "advance 1s; advance 2s", want: "advance 3s"},
	}, {
		{name: "reject by affinity", from: "add a; pop; fail a fit; update a label toleration", want: "add a; pop; fail a affinity; update a label"},
	}, {
		// Without a namespace, inOneNamespace would do the renaming.
		{name: "tidy the names", from: "add other/x group=other/y nominated=z", want: "add other/a group=other/g nominated=n1"},
	}, {
		{name: "drop a pair of a long trace", from: advances(shortForPairs + 1), want: advances(shortForPairs+1, 2, 9)},
	},
}

func TestEachPassIsNeededForItsCases(t *testing.T) {
	if passes := len(new(shrinker).passes()); passes != len(casesByPass) {
		t.Fatalf("there are %d passes, and cases for %d", passes, len(casesByPass))
	}
	for index, cases := range casesByPass {
		for _, c := range cases {
			t.Run(c.name, func(t *testing.T) {
				if !c.shrinksWithout(t, -1) {
					t.Errorf("%q does not shrink to %q", c.from, c.want)
				}
				if c.shrinksWithout(t, index) {
					t.Errorf("%q shrinks without pass %d too, so the case does not test that pass", c.from, index)
				}
			})
		}
	}
}

func TestDropRunsNeedsNoPass(t *testing.T) {
	for _, c := range []struct{ name, from, needs, want string }{
		{"single steps", "add a; pop; delete a", "add a; delete a", "add a; delete a"},
		{"a trace too long for pairs", advances(100), "advance 7s; advance 58s", "advance 7s; advance 58s"},
		{"never the only step", "add a; add b", "", "add b"},
		{"the first step of a batch", "add a; add b; and add c; and add d", "add a; add c; add d", "add a; add c; and add d"},
		{"a pop that is left alone waits", "add a; and pop", "pop", "pop wait"},
		{"the batch keeps its turns", "add a; and add b; and add c; turn add-2", "add b; add c", "add b; and add c; turn add-2"},
		{"a step that is left alone loses its turns", "add a; and add b; turn add", "add b", "add b"},
	} {
		s := newShrinker(parse(t, c.from), info, func(candidate trace.Trace) (trace.Trace, bool) {
			return candidate, !slices.ContainsFunc(strings.Split(c.needs, "; "), func(step string) bool {
				return !strings.Contains(candidate.String(), step)
			})
		})
		if got, want := s.run(nil).String(), parse(t, c.want).String(); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", c.name, got, want)
		}
	}
}

func TestDropWordsNeedsNoPass(t *testing.T) {
	s := newShrinker(parse(t, "do move a q3; do move a q1 late"), info, func(candidate trace.Trace) (trace.Trace, bool) {
		return candidate, len(candidate.Steps) == 2 && candidate.Steps[0].Words[2] != "q1"
	})
	if got, want := s.run(nil).String(), parse(t, "do move a q2; do move a q1").String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestDropRunsDropsLongRunsFirst(t *testing.T) {
	const steps = 256
	runs := 0
	s := newShrinker(parse(t, advances(steps)), info, func(candidate trace.Trace) (trace.Trace, bool) {
		runs++
		return candidate, strings.Contains(candidate.String(), "advance 7s")
	})
	if got := s.run(nil); len(got.Steps) != 1 || runs > steps/8 {
		t.Errorf("%d steps are left after %d runs, want 1 step after at most %d runs", len(got.Steps), runs, steps/8)
	}
}

// Where possible the cheaper trace is worse by a less important criterion, so that the order of the criteria is tested too.
func TestCost(t *testing.T) {
	for _, c := range []struct{ criterion, cheaper, costlier string }{
		{"fewer steps", "add a; add b", "add a; pop; done a"},
		{"fewer pods", "trace 2; add a; delete a", "add a; add b"},
		{"format 1", "add a hold", "trace 2; add a"},
		{"default settings", "add a hold", "set max-backoff=4s; add a"},
		{"default feature gates", "feature SchedulerPopFromBackoffQ=true; add a hold", "feature SchedulerPopFromBackoffQ=false; add a"},
		{"fewer words", "add a; and pop; turn pop", "add a hold; and pop"},
		{"no namespace", "add x", "add other/a"},
		{"shorter duration", "advance 2s", "advance 1500ms"},
		{"add before update", "add a hold", "update a hold"},
		{"fit before other plugins", "fail a fit", "fail a affinity"},
		{"no pending plugin", "fail a fit", "fail a pending=fit"},
		{"priority 1", "add a priority=1", "add a priority=2"},
		{"scheduling gates before hold", "add a gates", "add a hold"},
		{"fewer turns", "add x; and pop; turn pop", "add a; and pop; turn pop; turn add"},
		{"whole turns", "add a; and pop; turn pop; turn add", "add a; and pop; turn pop until=Queue.Pop"},
		{"turns before a seed", "add a; and pop; turn pop until=Queue.Pop", "schedule 7; add a; and pop"},
		{"tidy names", "add a; do move a q2", "add x; do move a q1"},
		{"earlier choices", "do move a q1", "do move a q2"},
	} {
		s := newShrinker(trace.Trace{}, info, nil)
		if cheaper, costlier := s.cost(parse(t, c.cheaper)), s.cost(parse(t, c.costlier)); slices.Compare(cheaper, costlier) >= 0 {
			t.Errorf("%s: %q costs %v, which is not less than %v for %q", c.criterion, c.cheaper, cheaper, costlier, c.costlier)
		}
	}
}

// The drain can add steps to a candidate, so the cost that counts is that of the steps that were really taken.
func TestACandidateThatRunsLongerIsRejected(t *testing.T) {
	from, longer := parse(t, "add a; pop"), parse(t, "add a; advance 1s; pop")
	if got := Trace(from, info, func(trace.Trace) (trace.Trace, bool) { return longer, true }); got.String() != from.String() {
		t.Errorf("got\n%s\nwant the original trace", got)
	}
}
