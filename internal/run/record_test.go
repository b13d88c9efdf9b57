package run

import (
	"fmt"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/check"
	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/trace"
)

const gaugeID, panicID, expectID = "gauge/pending:active-high", "crash/panic:in-call", "expect:unmet"

func newRecord(t *testing.T, text string) *record {
	return &record{trace: parse(t, text), rules: check.All()}
}

// step begins the trace's next step, or a pop of the drain, and adds its violations.
func (r *record) step(violations ...check.Violation) {
	if r.taken < len(r.trace.Steps) {
		r.begin(r.trace.Steps[r.taken : r.taken+1])
	} else {
		r.begin(r.addToDrain(trace.Step{Op: trace.Pop}))
	}
	r.add(violations, nil)
}

// kept describes each violation of the result by its id, its step and the length of its trace.
func (r *record) kept() (list []string) {
	for _, v := range r.result(check.Tally{}, false).Violations {
		list = append(list, fmt.Sprintf("%s step=%d len=%d", v.ID, v.Step, len(v.Trace.Steps)))
	}
	return list
}

func wantKept(t *testing.T, r *record, want ...string) {
	t.Helper()
	if got := r.kept(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRecordKeepsTheFirstViolationOfEachIDAndFunction(t *testing.T) {
	r := newRecord(t, "add a; add b; add c; add d")
	r.step()
	r.step(check.Violation{ID: gaugeID})
	r.step(check.Violation{ID: gaugeID}, check.Violation{ID: panicID, Where: "Add"})
	r.step(check.Violation{ID: panicID, Where: "Add"}, check.Violation{ID: panicID, Where: "Pop"})
	wantKept(t, r, gaugeID+" step=2 len=2", panicID+" step=3 len=3", panicID+" step=4 len=4")
}

func TestRecordIgnoresViolationsBeforeItsFirstStep(t *testing.T) {
	r := newRecord(t, "add a; add b")
	r.from = 2
	r.step(check.Violation{ID: gaugeID})
	r.step(check.Violation{ID: gaugeID})
	wantKept(t, r, gaugeID+" step=2 len=2")
}

func TestAViolationInTheDrainHasTheDrainsStepsUnlessTheyAreOmitted(t *testing.T) {
	for omitsDrain, gaugeLength := range map[bool]string{false: "3", true: "1"} {
		r := newRecord(t, "add a")
		r.omitsDrain = omitsDrain
		r.step()
		r.step()
		// The rule crash/panic always omits the drain.
		r.step(check.Violation{ID: gaugeID}, check.Violation{ID: panicID})
		wantKept(t, r, gaugeID+" step=2 len="+gaugeLength, panicID+" step=2 len=1")
		if gauge, crash := r.Violations[0].InDrain, r.Violations[1].InDrain; gauge != omitsDrain || !crash {
			t.Errorf("omitsDrain=%t: InDrain is %t for the gauge and %t for the panic", omitsDrain, gauge, crash)
		}
	}
}

func TestRecordReportsTheFirstUnmetExpectOnlyIfNoRuleIsBroken(t *testing.T) {
	for last, want := range map[string]string{expectID: expectID + " step=1 len=1", gaugeID: gaugeID + " step=2 len=2"} {
		r := newRecord(t, "add a; add b")
		r.step(check.Violation{ID: expectID})
		r.step(check.Violation{ID: last})
		wantKept(t, r, want)
	}
}

func TestAViolationThatTheBaseHasDoesNotHideANewViolation(t *testing.T) {
	r := newRecord(t, "add a; add b; add c")
	r.compare, r.expected = true, []check.Digest{check.Violation{ID: gaugeID, Step: 1}.Digest()}
	for range 3 {
		r.step(check.Violation{ID: gaugeID})
	}
	wantKept(t, r, gaugeID+" step=1 len=1", gaugeID+" step=2 len=2")
	if r.Violations[0].OnBase != check.Shared || r.Violations[1].OnBase != check.NotShared || len(r.Digests) != 3 {
		t.Errorf("got %+v with the digests %+v", r.Violations, r.Digests)
	}
}

func TestRecordAppendsTheTargetsLogToTheDetails(t *testing.T) {
	r := newRecord(t, "add a")
	r.add([]check.Violation{{ID: gaugeID, Details: "a diff"}, {ID: panicID}}, []string{"one", "two"})
	const logged = "the target logged: one\nthe target logged: two"
	if with, without := r.Violations[0].Details, r.Violations[1].Details; with != "a diff\n"+logged || without != logged {
		t.Errorf("got %q and %q", with, without)
	}
}

func TestRecordCountsIdleStepsOfTheTraceButNotOfTheDrain(t *testing.T) {
	r := newRecord(t, "add a; add b; and add b")
	r.step()
	r.begin(r.trace.Steps[1:])
	r.idle(1)
	r.step()
	r.idle(0)
	if !slices.Equal(r.Idle, []int{2}) {
		t.Errorf("the idle steps are %v", r.Idle)
	}
}

func TestTurnsThatASeedPickedReplaceTheSeedInACopyOfTheTrace(t *testing.T) {
	r := newRecord(t, "schedule 7; add a; and add b")
	original, turn := r.trace, trace.Turn{Who: "add-2"}
	r.begin(r.trace.Steps)
	r.tookTurns([]interleave.Turn{{Turn: turn}}, true)
	r.add([]check.Violation{{ID: gaugeID}}, nil)
	if got := r.Violations[0].Trace; got.Schedule != 0 || !slices.Equal(got.Steps[0].Turns, []trace.Turn{turn}) {
		t.Errorf("the violation's trace is\n%s", got)
	}
	if original.HasTurns() {
		t.Errorf("the caller's trace became\n%s", original)
	}
}
