package kube

import (
	"errors"
	"maps"
	"slices"
	"testing"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

func TestWithDependencies(t *testing.T) {
	const composite, topology = "CompositePodGroup", "TopologyAwareWorkloadScheduling"
	for name, c := range map[string]struct {
		given trace.Features
		want  map[string]bool
	}{
		"no dependency":          {trace.Features{"Other": true}, map[string]bool{"Other": true}},
		"both are turned on":     {trace.Features{composite: true}, map[string]bool{composite: true, topology: true}},
		"both are turned off":    {trace.Features{composite: false}, map[string]bool{composite: false, topology: false}},
		"an explicit value wins": {trace.Features{composite: false, topology: true}, map[string]bool{composite: false, topology: true}},
	} {
		if got := WithDependencies(c.given); !maps.Equal(got, c.want) {
			t.Errorf("%s: want %v, got %v", name, c.want, got)
		}
	}
}

func TestTheLoggerYieldsAndPassesOnOnlyErrors(t *testing.T) {
	yields, lines := 0, []string{}
	logger := NewLogger(target.Config{Yield: func() { yields++ }, Log: func(line string) { lines = append(lines, line) }})
	logger.WithName("queue").V(5).Info("moved a pod")
	logger.Error(errors.New("no such pod"), "requeueing")
	if want := []string{"requeueing: no such pod"}; yields != 1 || !slices.Equal(lines, want) {
		t.Errorf("want 1 yield and %q, got %d and %q", want, yields, lines)
	}
}
