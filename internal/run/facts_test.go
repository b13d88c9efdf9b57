package run

import (
	"slices"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func parse(t *testing.T, steps string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("t", []byte(strings.ReplaceAll(steps, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func TestFactsThatIdentifyAFinding(t *testing.T) {
	for _, c := range []struct{ steps, pod, want string }{
		{"add a gates; delete a", "", "add delete last:delete last:delete@gated"},
		// An idle step has no facts, and an update of an unknown pod counts as an add.
		{"done a; update a hold; delete a", "", "add delete last:delete last:delete@gated"},
		// Only the places of the pod that the violation is about count.
		{"add a hold; add b; event node only=a", "b", "add event last:event last:event@active"},
		{"set max-backoff=0; feature GenericWorkload=true; add a", "", "add last:add last:add@gone max-backoff=0"},
	} {
		got := factsFromModel(parse(t, c.steps), model.Traits{}, strings.Fields(c.pod)).Signature(nil)
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.steps, got, c.want)
		}
	}
}

func TestFactsOfCustomStepsHaveOptionsButNoObjectNames(t *testing.T) {
	got := factsFromSteps(parse(t, "do node n1; do pod a repels=x; do pod a deleted"), []int{0}).Signature(trace.Features{trace.PreHints: true})
	want := "SchedulerPreQueueingHints=true do do:pod do:pod:deleted do:pod:repels last:do last:do:pod last:do:pod:deleted"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFactsTakePlacesFromTheListing(t *testing.T) {
	var h listingHistory
	active, parked := observation.Listing{{Name: "a", Place: trace.Active}}, observation.Listing{{Name: "a", Place: trace.Unschedulable}}
	for _, listing := range []observation.Listing{active, active, parked, nil} {
		h.after(1, listing)
	}
	got := h.facts(parse(t, "add a; pop; do park a; do resync"), []int{1}, []string{"a"}).Signature(nil)
	want := "add do do:park do:resync last:do last:do:resync last:do@unschedulable"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestFactsThatSpanSeveralSteps(t *testing.T) {
	const group = "feature GenericWorkload=true; add a; pop; add-group g; add b group=g; "
	for steps, want := range map[string]string{
		"add a; lag; delete a; add a; relist":        "recreated=in-lag recreated=in-relist",
		"add a; lag; delete a; add a; catch-up":      "recreated=in-lag",
		"add a; lag; delete a; add b; relist":        "",
		"add a; delete a; lag; add a; relist":        "",
		"add a; lag; delete a; relist; add a":        "",
		group + "pop; fail a error":                  "outsider=fails",
		group + "fail a error; pop; fail b affinity": "",
	} {
		got := slices.DeleteFunc(factsFromModel(parse(t, steps), model.Traits{}, nil), func(word string) bool {
			return !strings.HasPrefix(word, "recreated=") && !strings.HasPrefix(word, "outsider=")
		})
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", steps, got, want)
		}
	}
}
