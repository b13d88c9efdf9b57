package check_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

func TestDigest(t *testing.T) {
	gauge := check.Violation{ID: "gauge/pending:gated-low", About: "pending.gated", Want: "1", Got: "0", Step: 3}
	crash := check.Violation{ID: "crash/panic:in-call", Got: "bad pointer 0xc000123abc", Where: "Queue.Add", Line: "queue.go:12", Step: 3}
	for _, c := range []struct {
		name            string
		violation       check.Violation
		change          func(*check.Violation)
		equal, sameSpot bool
	}{
		{"other details", gauge, func(v *check.Violation) { v.Details = "a log line" }, true, true},
		{"another value", gauge, func(v *check.Violation) { v.Got = "-1" }, false, true},
		{"another step", gauge, func(v *check.Violation) { v.Step++ }, false, false},
		{"another id", gauge, func(v *check.Violation) { v.ID = "gauge/pending:gated-high" }, false, false},
		{"a crash at another step and line", crash, func(v *check.Violation) { v.Step, v.Line = 0, "queue.go:40" }, true, true},
		{"a crash at another address", crash, func(v *check.Violation) { v.Got = "bad pointer 0xc000fff000" }, true, true},
		{"a crash with another message", crash, func(v *check.Violation) { v.Got = "index out of range" }, false, true},
		{"a crash in another function", crash, func(v *check.Violation) { v.Where = "Queue.Pop" }, false, false},
	} {
		changed := c.violation
		c.change(&changed)
		a, b := c.violation.Digest(), changed.Digest()
		if (a == b) != c.equal || a.EqualButForMessage(b) != c.sameSpot {
			t.Errorf("%s: equal is %t and EqualButForMessage is %t, want %t and %t", c.name, a == b, a.EqualButForMessage(b), c.equal, c.sameSpot)
		}
	}
}

func TestAllDigestsAddsEachViolationWithoutAStepOnce(t *testing.T) {
	gauge := check.Violation{ID: "gauge/pending:gated-low", Step: 3}
	death := check.Violation{ID: "crash/panic:in-background", Where: "Queue.flush"}
	result := check.Result{Violations: []check.Violation{gauge, death, death}, Digests: []check.Digest{gauge.Digest()}}
	if got, want := result.AllDigests(), []check.Digest{gauge.Digest(), death.Digest()}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestReached(t *testing.T) {
	for _, c := range []struct {
		skipped       string
		endedAt, step int
		want          bool
	}{
		{"", 0, 5, true}, {"", 0, 0, true}, {"", 5, 5, true},
		{"", 4, 5, false}, {"", 5, 0, false}, {"", -1, 1, false}, {"no gates", 0, 1, false},
	} {
		if got := (&check.Result{Skipped: c.skipped, EndedAt: c.endedAt}).Reached(c.step); got != c.want {
			t.Errorf("%+v: got %t", c, got)
		}
	}
}

func TestTallyAdd(t *testing.T) {
	tally := func(n int, unchecked string) *check.Tally {
		made := &check.Tally{
			Traces: n, Steps: 10 * n, EndedEarly: 2 * n, Unchecked: unchecked,
			Checked: map[string]int{"order/pop": 3 * n}, Notes: map[string]int{"refused": 4 * n},
		}
		made.Conditions[contract.EventWoke], made.Moves[trace.Gone][trace.Active] = 5*n, 6*n
		return made
	}
	for name, c := range map[string]struct{ sum, other, want *check.Tally }{
		"to an empty tally":        {&check.Tally{}, tally(1, "first"), tally(1, "first")},
		"an empty tally":           {tally(1, "first"), &check.Tally{}, tally(1, "first")},
		"the first reason is kept": {tally(1, "first"), tally(2, "second"), tally(3, "first")},
	} {
		if c.sum.Add(c.other); !reflect.DeepEqual(c.sum, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, c.sum, c.want)
		}
	}
}

func TestTallyChecksSumsCountsAndConditions(t *testing.T) {
	tally := check.Tally{Checked: map[string]int{"membership/wake": 1, "order/pop": 8}}
	tally.Conditions[contract.EventWoke], tally.Conditions[contract.EventSkipped] = 2, 4
	for rule, want := range map[string]int{"membership/wake": 7, "order/pop": 8, "timing/backoff": 0} {
		if got := tally.Checks(rule); got != want {
			t.Errorf("%s: got %d, want %d", rule, got, want)
		}
	}
}

func TestACheckerTalliesItsTrace(t *testing.T) {
	_, checker := symptomCase{steps: rejected + "event node"}.run(t, func(*result) {})
	checker.CountConditions()
	tally := checker.Tally()
	for name, c := range map[string]struct{ got, want int }{
		"traces":                {tally.Traces, 1},
		"steps":                 {tally.Steps, 4},
		"checks of order/pop":   {tally.Checks("order/pop"), 1},
		"checks of a gauge":     {tally.Checked["gauge/pending"], 4},
		"wakes by an event":     {tally.Conditions[contract.EventWoke], 1},
		"moves into backoff":    {tally.Moves[trace.Unschedulable][trace.Backoff], 1},
		"checks on a next call": {checker.Tally().Checked["gauge/pending"], 4},
	} {
		if c.got != c.want {
			t.Errorf("%s: got %d, want %d", name, c.got, c.want)
		}
	}
}

func TestARuleThatLacksACapabilityIsNotChecked(t *testing.T) {
	tr := parse(t, "add a")
	for can, want := range map[capability.Set]string{0: "", capability.PendingGauge: "gauge/pending:active-high"} {
		outcome := (&correctQueue{model: capability.Info{}.Model(tr, false)}).take(t, tr.Steps)
		outcome.After.Pending[0].Value++
		if got := ids(after(tr, can, nil).Step(tr.Steps[0], outcome)); got != want {
			t.Errorf("with the capabilities %b: got %q, want %q", can, got, want)
		}
	}
}

func TestOnlyACallCounterAtZeroMatchesWhateverItMissed(t *testing.T) {
	for _, c := range []struct {
		id, got string
		equal   bool
	}{{"gauge/calls:refusals", "0", true}, {"gauge/calls:refusals", "1", false}, {"gauge/pending:gated-low", "0", false}} {
		a, b := check.Violation{ID: c.id, Want: "6", Got: c.got}, check.Violation{ID: c.id, Want: "8", Got: c.got}
		if equal := a.Digest() == b.Digest(); equal != c.equal {
			t.Errorf("%s, got %s: the digests are equal: %t", c.id, c.got, equal)
		}
	}
}
