package model

import (
	"maps"
	"strings"
	"testing"

	"github.com/queueconform/queueconform/trace"
)

// The tests are written as traces, with ";" between steps. These are some common beginnings.
const (
	featureOff = "feature SchedulerPopFromBackoffQ=false;"
	publishing = "feature NominatedNodeNameForExpectation=true;"
	inFlight   = "add a; pop;"
	rejected   = "add a; pop; fail a fit;"
	backingOff = "add a; pop; fail a fit; event node;"
	twoMembers = "add-group g; add a group=g; add b group=g;"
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

// after takes some steps and keeps every outcome. A pop returns the first pod
// in turn as soon as it must, and "expect a gated" is an observation.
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
	if objection := m.Popped(versionsOf(m.entryOf(m.first()))); objection != nil {
		t.Fatalf("the model objects to its own choice: %+v", objection)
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

// outcomes names the places that are required of a pod, and then in parentheses those that are only tolerated.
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

// table maps steps to what must hold after them.
type table map[string]string

func (tab table) check(t *testing.T, traits Traits, read func(*Model) string) {
	t.Helper()
	for text, want := range tab {
		if got := read(after(t, traits, text)); got != want {
			t.Errorf("%s\n\tgot  %q\n\twant %q", text, got, want)
		}
	}
}

// places checks the outcomes for pod a, so that a model fails if it is too strict and if it is too loose.
func (tab table) places(t *testing.T, traits Traits) {
	t.Helper()
	tab.check(t, traits, func(m *Model) string { return outcomes(m, "a") })
}

// popped checks the pods in flight, in the order of their pops.
func (tab table) popped(t *testing.T, traits Traits) {
	t.Helper()
	tab.check(t, traits, func(m *Model) string { return strings.Join(m.Attempts(), " ") })
}
