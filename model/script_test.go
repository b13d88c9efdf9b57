package model

import (
	"maps"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/trace"
)

// The tests are written as traces, with ";" between steps. These constants are common prefixes.
const (
	featureOff    = "feature SchedulerPopFromBackoffQ=false;"
	expectationOn = "feature NominatedNodeNameForExpectation=true;"
	inFlight      = "add a; pop;"
	rejected      = "add a; pop; fail a fit;"
	backingOff    = "add a; pop; fail a fit; event node;"
	twoMembers    = "add-group g; add a group=g; add b group=g;"
)

func parse(t testing.TB, text string) trace.Trace {
	t.Helper()
	tr, err := trace.Parse("test", []byte(strings.ReplaceAll(text, ";", "\n")))
	if err != nil {
		t.Fatal(err)
	}
	return tr
}

func newModel(tr trace.Trace, traits Traits) *Model {
	features := trace.Features{trace.PopFromBackoff: true}
	maps.Copy(features, tr.Features)
	return New(tr.Settings, features, traits)
}

// after returns the model after the steps in text, with all possible outcomes. A pop returns the best pod as soon as one is
// poppable. A step such as "expect a gated" is passed to See, as an observation of the real queue.
func after(t testing.TB, traits Traits, text string) *Model {
	t.Helper()
	tr := parse(t, text)
	m := newModel(tr, traits)
	for _, step := range tr.Steps {
		for _, claim := range step.Expectations {
			if !m.See(claim.Name, placeNamed(claim.Want), 0) {
				t.Fatalf("%s: cannot see %s, as it is %s", text, claim, outcomes(m, claim.Name))
			}
		}
		m.Apply(step)
		finishPop(t, m)
		m.Advance(step.Duration + Tick)
		finishPop(t, m)
	}
	return m
}

func finishPop(t testing.TB, m *Model) {
	t.Helper()
	if !m.Popping() || !m.Poppable() {
		return
	}
	if mismatch := m.Popped(versionsOf(m.entryOf(m.first()))); mismatch != nil {
		t.Fatalf("the model rejects the pop that it chose itself: %+v", mismatch)
	}
}

func versionsOf(pods []*pod) (versions []Version) {
	for _, p := range pods {
		versions = append(versions, Version{p.name, p.generation})
	}
	return versions
}

func placeNamed(name string) (place trace.Place) {
	for place.String() != name {
		place++
	}
	return place
}

// outcomes lists a pod's required places, followed in parentheses by the places that are only tolerated.
func outcomes(m *Model, name string) string {
	all := m.Pod(name).Places
	var required Places
	if m.byName[name] == nil {
		return all.String()
	}
	for _, s := range m.byName[name].states {
		if !s.tolerated {
			required |= only(s.place)
		}
	}
	if required == all {
		return all.String()
	}
	return required.String() + " (" + (all &^ required).String() + ")"
}

// table maps the text of a trace to the expected result after its steps.
type table map[string]string

func (tab table) check(t *testing.T, traits Traits, read func(*Model) string) {
	t.Helper()
	for text, want := range tab {
		if got := read(after(t, traits, text)); got != want {
			t.Errorf("%s\n\tgot  %q\n\twant %q", text, got, want)
		}
	}
}

// places checks the exact outcomes for pod a, so the test fails if the model is either too strict or too lenient.
func (tab table) places(t *testing.T, traits Traits) {
	t.Helper()
	tab.check(t, traits, func(m *Model) string { return outcomes(m, "a") })
}

// popped checks which pods are in flight, in the order in which they were popped.
func (tab table) popped(t *testing.T, traits Traits) {
	t.Helper()
	tab.check(t, traits, func(m *Model) string { return strings.Join(m.Attempts(), " ") })
}
