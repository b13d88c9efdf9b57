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

// after returns the model after the steps in text. The step "expect a in-flight" says that the running pop returns a.
func after(t *testing.T, listed, strict bool, text string) *invariants.Model {
	t.Helper()
	tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	m := invariants.New(model.Traits{}, listed, strict)
	for _, step := range tr.Steps {
		for _, claim := range step.Expectations {
			if mismatch := m.Popped([]model.Version{{Name: claim.Name}}); mismatch != nil {
				t.Fatalf("%s: %+v", text, mismatch)
			}
		}
		m.Play(step)
	}
	return m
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
		if mismatch := after(t, false, false, c.text+";pop").Popped([]model.Version{{Name: "a", Generation: c.generation}}); mismatch != nil {
			got = mismatch.Got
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
	m := after(t, false, false, inFlight+"fail a fit; pop")
	m.Demand("a")
	m.Advance(invariants.PopTimeout)
	if !m.Poppable() {
		t.Error("a demanded pod is not overdue after PopTimeout")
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
		m := after(t, c.listing != nil, c.strict, c.text)
		m.Observe(&observation.Observation{Listing: c.listing})
		if got := m.Gauges().Pools[trace.Active].String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestStaleKeysMustBeGoneAfterAPopHasWaitedLongEnough(t *testing.T) {
	m := after(t, false, false, "add a; delete a; pop")
	m.DemandEmpty()
	mayHold := func() bool { return m.Gauges().Pools[trace.Backoff].Max > 0 || m.See("a", trace.Backoff, 0) }
	before := mayHold()
	m.Advance(invariants.PopTimeout)
	if !before || mayHold() {
		t.Errorf("the queue may hold the stale key: %t before the wait and %t after, want true and false", before, mayHold())
	}
}

func TestTheModelAcceptsExactlyTheOpsThatTheInvariantsCover(t *testing.T) {
	for _, op := range trace.Ops() {
		step := trace.Step{Op: op, Pod: "a"}
		applies := after(t, false, false, "gate a").Applies(step) || after(t, false, false, inFlight).Applies(step)
		if applies != capability.UnderInvariants.Has(ops.Of(op).Needs) {
			t.Errorf("the model accepts %s: %t, which disagrees with the capabilities that the op needs", op, applies)
		}
	}
}

func TestAPodThatTheAdapterSaysMustWakeIsDemanded(t *testing.T) {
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
		m := after(t, true, c.strict, inFlight+"fail a fit")
		m.Observe(&c.seen)
		if mayPark := m.See("a", trace.Unschedulable, 0); mayPark == c.want || (m.Demanded() == "a") != c.want {
			t.Errorf("%+v: a may be parked: %t; demanded: %q", c, mayPark, m.Demanded())
		}
	}
}

func TestAGaugeMayCountAShelvedPodOnce(t *testing.T) {
	m := after(t, true, true, "add a; update a label; update a label")
	m.Observe(&observation.Observation{Shelved: []string{"a"}})
	if got, want := m.Gauges().Pools[trace.Active], (model.Range{Max: 1}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
