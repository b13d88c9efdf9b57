package observation_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func TestFindPrefersAQueuedPodToAnAttemptOfTheSameName(t *testing.T) {
	l := observation.NewListing([]target.Member{{Name: "b", Place: trace.Gated}, {Name: "a", Place: trace.Active}}, []string{"c", "a"})
	for name, want := range map[string]trace.Place{"a": trace.Active, "b": trace.Gated, "c": trace.InFlight, "d": trace.Gone} {
		if got := l.Find(name).Place; got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
}

func TestMoves(t *testing.T) {
	before := observation.NewListing([]target.Member{{Name: "a", Place: trace.Unschedulable}, {Name: "b", Place: trace.Active}}, []string{"c"})
	after := observation.NewListing([]target.Member{{Name: "a", Place: trace.Gated}, {Name: "c", Place: trace.Backoff}, {Name: "d", Place: trace.Gated}}, nil)
	var moves []string
	after.Moves(before, func(from, to trace.Place) { moves = append(moves, fmt.Sprint(from, " to ", to)) })
	if want := []string{"unschedulable to gated", "active to gone", "in-flight to backoff", "gone to gated"}; !slices.Equal(moves, want) {
		t.Errorf("got %q, want %q", moves, want)
	}
	if got := after.Entered(before); got != (observation.Incoming{Backoff: 1, Parked: 1}) {
		t.Errorf("entered: %+v", got)
	}
}

func TestTotalsSumOverLabelsButNotOverSeries(t *testing.T) {
	seen := observation.Observation{Pending: []target.Reading{
		{Pool: trace.Active, Label: "q1", Value: 1}, {Pool: trace.Backoff, Label: "q1", Value: 4},
		{Pool: trace.Active, Label: "q2", Value: 2}, {Series: "all", Pool: trace.Active, Value: 8},
	}}
	want := []target.Reading{{Series: "all", Pool: trace.Active, Value: 8}, {Pool: trace.Active, Value: 3}, {Pool: trace.Backoff, Value: 4}}
	if got := seen.Totals(nil); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
