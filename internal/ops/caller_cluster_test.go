package ops

import (
	"testing"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/trace"
)

func TestAWriteDoesNotModifyThePreviousVersion(t *testing.T) {
	c := newCluster((*v1.Pod).GetName)
	_, first := c.write(trace.Step{Op: trace.Add, Pod: "a", Priority: 1, Changes: trace.Hold})
	old, second := c.write(trace.Step{Op: trace.Update, Pod: "a", Changes: trace.Unhold, SetsPriority: true, Priority: 2})
	if old != first || first.Labels[holdLabel] == "" || *first.Spec.Priority != 1 {
		t.Errorf("the first version became %v", first)
	}
	if second.UID != first.UID || second.Generation != 2 || second.Labels[holdLabel] != "" || *second.Spec.Priority != 2 {
		t.Errorf("the second version is %v", second)
	}
}

func TestTheGenerationTellsApartPodsWithTheSameName(t *testing.T) {
	c := newCluster((*v1.Pod).GetName)
	c.write(trace.Step{Op: trace.Add, Pod: "a"})
	c.write(trace.Step{Op: trace.Update, Pod: "a", Changes: trace.Label})
	c.delete("a")
	c.write(trace.Step{Op: trace.Add, Pod: "a"})
	for generation, exists := range map[int64]bool{0: true, 1: false, 2: false, 3: true} {
		returned := &v1.Pod{}
		returned.Name, returned.Generation = "a", generation
		if got := c.exists(c.identify(returned)); got != exists {
			t.Errorf("generation %d: exists is %t, want %t", generation, got, exists)
		}
	}
}

func TestAModifiedPodIsRememberedPastTheLimitOfWatchedPods(t *testing.T) {
	var g PodCopies
	pod := &v1.Pod{}
	g.copy(pod).Name = "changed"
	for range maxWatched {
		g.copy(&v1.Pod{})
	}
	if count, changed := g.Inspect(); count != maxWatched+1 || changed == nil || changed.After.Name != "changed" || pod.Name != "" {
		t.Errorf("got %d copies and the change %v, want the first copy reported as modified", count, changed)
	}
}
