package objects

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/queueconform/queueconform/target"
)

func TestForms(t *testing.T) {
	n1 := nodes.Named("n1")
	for _, c := range []struct{ got, want Form }{
		{nodes.Write(), "node n1|n2"},
		{nodes.Delete(), "node n1|n2 deleted"},
		{nodes.Weighted(2, 1).Write(), "node n1|n1|n2"},
		{n1.Write(zone, provider), "node n1 zone=z1|zone=z2|zone=none provider=p1|provider=p2"},
		{n1.Write(zone.Is("z2")), "node n1 zone=z2"},
		{n1.Write(provider.Maybe()), "node n1 ||provider=p1|provider=p2"},
		{n1.Write(provider.Any().OrNothing()), "node n1 |provider=p1|provider=p2"},
		{n1.Write(zone.Is("z1").Or(provider)), "node n1 zone=z1|provider=p1|provider=p2"},
		{n1.Write(provider.Any().Weighted(1, 2)), "node n1 provider=p1|provider=p2|provider=p2"},
	} {
		if c.got != c.want {
			t.Errorf("want %q, got %q", c.want, c.got)
		}
	}
}

func TestAllStepsMakesEveryFieldOptional(t *testing.T) {
	want := []target.Step{
		{Form: "node n1|n2 |||zone=z1|zone=z2|zone=none ||disk=ssd|disk=none ||provider=p1|provider=p2", Theme: Anything, Weight: 2},
		{Form: "node n1|n2 deleted", Theme: Anything},
	}
	if diff := cmp.Diff(want, nodes.AllSteps()); diff != "" {
		t.Error(diff)
	}
}

func TestStepsOfKeepsTheOrderAndFillsInTheDefaultWeight(t *testing.T) {
	got := StepsOf(Theme{Name: "zones", Opening: []Form{"a", "b"}, Steps: []Form{"c"}}, Theme{Weight: 3, Steps: []Form{"d"}})
	want := []target.Step{
		{Form: "a", Theme: "zones", Opens: true},
		{Form: "b", Theme: "zones", Opens: true},
		{Form: "c", Theme: "zones", Weight: 20},
		{Form: "d", Weight: 3},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
