package invariants_test

import (
	"strings"
	"testing"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/model/invariants"
	"github.com/queueconform/queueconform/trace"
)

// after takes some steps. "expect a in-flight" says that the running pop returns a.
func after(t *testing.T, listed, strict bool, text string) *invariants.Model {
	t.Helper()
	tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	l := invariants.New(model.Traits{}, listed, strict)
	for _, step := range tr.Steps {
		for _, claim := range step.Expectations {
			if objection := l.Popped([]model.Version{{Name: claim.Name}}); objection != nil {
				t.Fatalf("%s: %+v", text, objection)
			}
		}
		l.Play(step)
	}
	return l
}

const inFlight = "add a; pop; expect a in-flight;"

func TestWhatAPopMayReturn(t *testing.T) {
	for _, c := range []struct {
		text       string
		generation int64
		want       string
	}{
		{"add a hold; add b priority=9", 1, ""},
		{"add a; update a label", 1, ""},
		{inFlight + "fail a fit", 1, ""},
		{inFlight + "delete a; add a", 2, ""},
		{inFlight + "delete a; add a", 0, ""},
		{inFlight + "update a label", 2, "a, which is in flight"},
		{inFlight + "done a", 1, "a, which is deleted"},
		{inFlight + "withdraw a; fail a fit", 1, "a, which is deleted"},
		{"add a; delete a; add a", 1, "a, which is deleted"},
		{"add b", 1, "a, which is deleted"},
	} {
		got := ""
		if objection := after(t, false, false, c.text+";pop").Popped([]model.Version{{Name: "a", Generation: c.generation}}); objection != nil {
			got = objection.Got
		}
		if got != c.want {
			t.Errorf("%s: popping version %d: got %q, want %q", c.text, c.generation, got, c.want)
		}
	}
}

func TestWhenAPopIsOverdue(t *testing.T) {
	for text, want := range map[string]bool{
		"pop; add a; advance 1h":                       true,
		"add a; pop; advance 59m":                      false,
		"add a; advance 1h; pop":                       false,
		"add a; pop; advance 59m; add b; advance 59m":  false,
		"add a hold; update a unhold; pop; advance 1h": false,
		inFlight + "fail a error; pop; advance 1h":     false,
		inFlight + "add b; pop; advance 1h":            false,
	} {
		if got := after(t, false, false, text).Poppable(); got != want {
			t.Errorf("%s: got %t", text, got)
		}
	}
	l := after(t, false, false, inFlight+"fail a fit; pop")
	l.Demand("a")
	l.Advance(invariants.Patience)
	if !l.Poppable() {
		t.Error("a pod that was demanded need not come")
	}
}

func TestWhatTheActiveGaugeMayRead(t *testing.T) {
	listsA := observation.Listing{{Name: "a", Place: trace.Active}}
	for _, c := range []struct {
		text    string
		strict  bool
		listing observation.Listing
		want    string
	}{
		{text: "add a", want: "0 to 1"},
		{text: "add a; update a label", want: "0 to 2"},
		{text: "add a", listing: listsA, want: "1"},
		{text: "add a; add b; pop; expect b in-flight", listing: listsA, strict: true, want: "1 to 2"},
		{text: "add a; add b; delete b", listing: listsA, want: "1 to 3"},
		{text: "add a; add b; delete b", listing: listsA, strict: true, want: "1"},
	} {
		l := after(t, c.listing != nil, c.strict, c.text)
		l.Observe(&observation.Observation{Listing: c.listing})
		if got := l.Gauges().Pools[trace.Active].String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestWhatIsStaleMustGoOnceAPopStarves(t *testing.T) {
	l := after(t, false, false, "add a; delete a; pop")
	l.DemandEmpty()
	mayHold := func() bool { return l.Gauges().Pools[trace.Backoff].Max > 0 || l.See("a", trace.Backoff, 0) }
	before := mayHold()
	l.Advance(invariants.Patience)
	if !before || mayHold() {
		t.Errorf("it may hold the key: %t before, %t after", before, mayHold())
	}
}

func TestTheLedgerKnowsEveryStepThatIsPolicyFree(t *testing.T) {
	for _, op := range trace.Ops() {
		step := trace.Step{Op: op, Pod: "a"}
		applies := after(t, false, false, "gate a").Applies(step) || after(t, false, false, inFlight).Applies(step)
		if applies != capability.PolicyFree.Has(ops.Of(op).Needs) {
			t.Errorf("%s ever applies: %t", op, applies)
		}
	}
}

func TestAPodThatMustWakeIsOwedToAPop(t *testing.T) {
	for _, c := range []struct {
		strict bool
		seen   observation.Observation
		want   bool
	}{
		{true, observation.Observation{Woken: []string{"a", "b"}}, true},
		{true, observation.Observation{Woken: []string{"b"}}, false},
		{true, observation.Observation{Woken: []string{"a"}, Shelved: []string{"a"}}, false},
		{false, observation.Observation{Woken: []string{"a"}}, false},
	} {
		l := after(t, true, c.strict, inFlight+"fail a fit")
		l.Observe(&c.seen)
		if mayPark := l.See("a", trace.Unschedulable, 0); mayPark == c.want || (l.Demanded() == "a") != c.want {
			t.Errorf("%+v: a may be parked: %t; demanded: %q", c, mayPark, l.Demanded())
		}
	}
}

func TestAGaugeMayCountAShelvedPodOnce(t *testing.T) {
	l := after(t, true, true, "add a; update a label; update a label")
	l.Observe(&observation.Observation{Shelved: []string{"a"}})
	if got, want := l.Gauges().Pools[trace.Active], (model.Range{Max: 1}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
