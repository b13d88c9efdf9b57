package model

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const groupInFlight = twoMembers + "pop;"

func TestWhereAMemberWaits(t *testing.T) {
	table{
		"add a group=g":                                           "incomplete",
		"add a group=g gates":                                     "incomplete",
		"add a group=g; add-group h":                              "incomplete",
		"add a group=g; add-group g":                              "active",
		"add a group=g; add b group=g hold; add-group g":          "gated",
		twoMembers + "delete-group g":                             "incomplete",
		"add-group g; add b group=g; pop; add a group=g":          "pending",
		groupInFlight + "fail a fit":                              "pending",
		groupInFlight + "delete-group g":                          "in-flight",
		groupInFlight + "delete-group g; fail a fit":              "incomplete",
		groupInFlight + "fail a fit; delete-group g":              "incomplete",
		groupInFlight + "fail a fit; delete-group g; add-group g": "pending",
	}.places(t, Traits{})
}

func TestEndOfAGroupsAttempt(t *testing.T) {
	const bothFailed = groupInFlight + "fail a fit; fail b fit;"
	table{
		bothFailed + "end-group g success":          "active",
		bothFailed + "end-group g rejected":         "backoff",
		bothFailed + "end-group g error":            "backoff",
		bothFailed + "gate b; end-group g rejected": "gated",
		// A member that fails after its group's attempt has ended is treated as newly added.
		groupInFlight + "done b; end-group g success; fail a error": "active",
		// The maximum backoff for two members is 10 s × √2.
		"set initial-backoff=1m;" + bothFailed + "end-group g rejected; advance 14s": "backoff",
		"set initial-backoff=1m;" + bothFailed + "end-group g rejected; advance 16s": "active",
	}.places(t, Traits{})
}

func TestAMemberSkipsTheGatesOnlyIfAnotherHasGatedTheEntry(t *testing.T) {
	table{
		"add a group=g hold; add b group=g; add-group g":       "gated 2, hold 1",
		"add a group=g hold; add b group=g gates; add-group g": "gated 2, gates 0 to 1, hold 0 to 1",
	}.check(t, Traits{}, gauges)
}

func TestARestartIsLikeAddingEachMemberAgain(t *testing.T) {
	options := []string{"", "hold", "gates hold", "nominated=n1"}
	for _, a := range options {
		for _, b := range options {
			for _, c := range options {
				text := fmt.Sprintf("add-group g; add a group=g %s; add d; add b group=g %s; add c group=g %s;", a, b, c)
				added, restarted := after(t, Traits{}, text), after(t, Traits{}, text+"restart")
				untimed := cmpopts.IgnoreFields(Pod{}, "Earliest", "Latest")
				if diff := cmp.Diff(slices.Collect(added.Pods()), slices.Collect(restarted.Pods()), untimed); diff != "" {
					t.Errorf("%s restart:\n%s", text, diff)
				}
			}
		}
	}
}

func TestAGroupMayKeepItsOldTimestamp(t *testing.T) {
	for _, text := range []string{
		groupInFlight + "add c; fail a fit; done b; end-group g success",
		"add a group=g; add c; add-group g",
	} {
		for _, name := range []string{"a", "c"} {
			if mismatch := popping(t, Traits{}, text).Popped(firstVersions(name)); mismatch != nil {
				t.Errorf("%s; popping %s: %+v", text, name, mismatch)
			}
		}
	}
}

func TestAWaitingPopMayTakeTheFirstMembersOfANewGroup(t *testing.T) {
	m := popping(t, Traits{}, "add a group=g; add b group=g")
	m.Apply(parse(t, "add-group g").Steps[0])
	if mismatch := m.Popped(firstVersions("b")); mismatch != nil {
		t.Fatalf("%+v", mismatch)
	}
	if got := outcomes(m, "a"); got != "pending" {
		t.Errorf("the member left behind is %s", got)
	}
}

func TestAMemberLeftBehindByAWaitingPopHasNotBeenThroughTheGates(t *testing.T) {
	m := popping(t, Traits{}, "add a group=g hold; add b group=g")
	m.Apply(parse(t, "add-group g").Steps[0])
	if mismatch := m.Popped(firstVersions("b")); mismatch != nil {
		t.Fatalf("%+v", mismatch)
	}
	if got := gauges(m); got != "pending 1" {
		t.Errorf("the gauges are %q", got)
	}
}

func TestAnEntrysTimestampMayBeAnyMembersArrival(t *testing.T) {
	m := after(t, Traits{}, "add a group=g; add b group=g; add c group=g; add-group g")
	timestamps := map[time.Duration]bool{}
	for _, s := range m.byName["a"].states {
		timestamps[s.timestamp] = true
	}
	if len(timestamps) != 4 {
		t.Errorf("got %v, want four timestamps: one for each member's add, and one for the group's", timestamps)
	}
}
