//go:build unix && race

package worker

import (
	"testing"

	"github.com/queueconform/queueconform/test/faulty"
)

func init() {
	const words = "the adapter's own words"
	traces := 0
	scenarios["error beside a race"] = func(t *testing.T) {
		new(faulty.Bugs).Race()
		if traces++; traces == 3 {
			t.Error(words)
		}
	}
	scenarios["error after a race"] = func(t *testing.T) {
		if traces++; traces == 3 {
			t.Error(words)
		} else {
			new(faulty.Bugs).Race()
		}
	}
}

// Each scenario calls t.Error in its process's third trace, so this also shows that a race does not restart the worker.
func TestARaceDoesNotHideAnErrorOfTheAdapter(t *testing.T) {
	for _, scenario := range []string{"error beside a race", "error after a race"} {
		command := commandFor(t, scenario)
		command.Env = append(command.Env, RaceEnv)
		client := NewPool(t.Context(), command, false).Client()
		t.Cleanup(client.Close)
		for range 2 {
			if result, err := provoke(client); err != nil || result.Find("race/data:Bugs.Race+Bugs.Race") == nil {
				t.Fatalf("%s: got %+v, %v", scenario, result.Violations, err)
			}
		}
		_, err := provoke(client)
		mentions(t, err, "t.Error", "the adapter's own words")
	}
}
