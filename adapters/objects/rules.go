package objects

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/target"
)

// The rules that apply to any scheduler of API objects. Each adapter decides them for its own system.
var (
	SettleRule = target.RuleInfo{
		Name: "cluster/settle", Sentence: "With no new input, the scheduler keeps running, and comes to rest with nothing lost.",
	}
	RestartRule = target.RuleInfo{
		Name: "cluster/restart", Sentence: "The scheduler knows and decides the same as a scheduler that has just started on the same objects.",
	}
	CapacityRule = target.RuleInfo{
		Name: "cluster/capacity", Sentence: "Work is placed only where there is room for it, and keeps what it was given.",
	}
	InvariantRule = target.RuleInfo{
		Name: "cluster/invariant", Sentence: "Whenever the scheduler is at rest, the API objects satisfy each function in Suite.Invariants.",
	}
)

// CheckInvariants decides [InvariantRule], given a user's checks by name. The symptom of a violation is the check's name.
func CheckInvariants[O any](invariants map[string]func(O) error, objects O) (checks int, _ *target.Violation) {
	for _, name := range slices.Sorted(maps.Keys(invariants)) {
		checks++
		if err := invariants[name](objects); err != nil {
			return checks, &target.Violation{Symptom: []string{name}, About: "the invariant " + name, Want: "no error", Got: err.Error()}
		}
	}
	return checks, nil
}
