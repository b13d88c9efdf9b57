package marks_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/queueconform/queueconform/internal/engine/marks"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

func of(t *testing.T, steps, message string) marks.Set {
	t.Helper()
	tr, err := trace.Parse("t", []byte(strings.ReplaceAll(steps, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return marks.Of(tr, model.Traits{}, message)
}

// Users store these words.
func TestTheWords(t *testing.T) {
	for _, c := range []struct{ steps, message, want string }{
		{"add a gates; delete a", "", "add:gates add@gone gone>gated last:delete@gated last:gated>gone"},
		// An idle step leaves none, and an update of an unknown pod is an add.
		{"done a; update a hold; delete a", "", "add:hold add@gone gone>gated last:delete@gated last:gated>gone"},
		// Only the places of the pod that the message names count.
		{"add a hold; add b; event node only=a", "pod b", "add:hold add@gone gone>active last:event:node last:event:only last:event@active"},
		{
			"set max-backoff=0; feature GenericWorkload=true; add a priority=3; pop; and event quota", "",
			"GenericWorkload=true add:priority add@gone gone>active last:active>in-flight last:and last:event:quota last:event@in-flight last:pop@active max-backoff=0",
		},
	} {
		if got := strings.Join(of(t, c.steps, c.message).Brief(), " "); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.steps, got, c.want)
		}
	}
}

func TestAListingSaysWhatNoModelKnows(t *testing.T) {
	tr, err := trace.Parse("t", []byte("add a\npop\ndo park a\ndo resync"))
	if err != nil {
		t.Fatal(err)
	}
	active, parked := observation.Listing{{Name: "a", Place: trace.Active}}, observation.Listing{{Name: "a", Place: trace.Unschedulable}}
	got := marks.OfListed(tr, []observation.Listing{active, active, parked, nil}, []int{1}, "pod a").Brief()
	want := "active>unschedulable add@gone do:park do@active gone>active last:do:resync last:do@unschedulable last:unschedulable>gone"
	if strings.Join(got, " ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAPatternWidensToWhatItsSightingsShare(t *testing.T) {
	p := marks.PatternOf(of(t, "add a gates; delete a", "")).With(of(t, "add a; pop; fail a fit; delete a", ""))
	for steps, want := range map[string]bool{
		"add a hold; add b; delete a":        true,
		"add a; pop; fail a error; delete a": false,
		"add a gates; activate a":            false,
	} {
		if sighting := of(t, steps, ""); p.Fits(sighting) != want || (len(p.Lacks(sighting)) == 0) != want {
			t.Errorf("%s lacks %q", steps, p.Lacks(sighting))
		}
	}
}

func TestNeedsSurviveAFile(t *testing.T) {
	want := &marks.Needs{
		Pattern: marks.Pattern{Marks: marks.Set{"GenericWorkload=true", "fail:fit"}, Occasions: marks.Set{"last:delete@gated", "last:pop@active"}},
		Traces:  500, Flags: []string{"--all-features"},
	}
	text := "add a\n# #! needs words of the target\n" + want.String()
	for _, saved := range []string{text, strings.ReplaceAll(text, "\n", "\r"), strings.ReplaceAll(text, " ", " \t")} {
		got, err := marks.ParseNeeds(saved)
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Error(err, diff)
		}
	}
	if got, err := marks.ParseNeeds("add a\n# needs pop\n"); got != nil || err != nil {
		t.Errorf("a comment gives %v, %v", got, err)
	}
	if _, err := marks.ParseNeeds("#! needs pop\n#! learnt traces=many\n"); err == nil {
		t.Error("needs with no count of traces are accepted")
	}
}
