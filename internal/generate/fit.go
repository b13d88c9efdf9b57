package generate

import (
	"math/rand/v2"
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// maxFuzzedBatch keeps a batch, and a pop that may be waiting, within the orders that the model tries.
const maxFuzzedBatch = contract.MaxBatchSteps - 1

// Fit strips a decoded trace of what the target lacks and the scope leaves
// out, so that every input runs. The scope must have been checked.
func Fit(t trace.Trace, p capability.Info, scope capability.Scope) trace.Trace {
	decoded := t.Features
	t.Features = scope.Choose(p, func(feature trace.Feature) bool { return decoded[feature] })
	scope.Invariants = scope.Invariants || p.InvariantsOnly(t)
	can := scope.Allows(p, t.Features)
	if !can.Has(capability.Concurrency) {
		t.Schedule = 0
	}
	if !can.Has(capability.FineBackoff) {
		t.Settings.InitialBackoff = max(t.Settings.InitialBackoff, time.Second)
	}
	t.Settings, _ = scope.Fix(t.Settings) // Scope.Check has reported any error.
	var steps []trace.Step
	together := 0
	for _, step := range t.Steps {
		strip(&step, can)
		if !p.Takes(step.Op) || !can.Has(ops.Needs(&step)) || scope.Without.Excludes(&step) != "" {
			continue
		}
		step.Concurrent = step.Concurrent && 0 < together && together < maxFuzzedBatch
		if !step.Concurrent {
			together = 0
		}
		together++
		steps = append(steps, step)
	}
	t.Steps = steps
	if len(steps) == 0 {
		t.Steps = Decode(nil, nil).Steps
	}
	return t
}

// strip removes the options of a step that need more than the target can do.
func strip(step *trace.Step, can capability.Set) {
	if !can.Has(capability.Concurrency) {
		// A pop that waits would race with the next failure.
		step.Concurrent, step.Wait = false, false
	}
	if step.Op == trace.Add && !can.Has(capability.Groups) {
		step.Group = ""
	}
	if step.Group != "" && !can.Has(capability.MixedGroups) {
		step.Priority = 0
	}
	if step.Nominates && !can.Has(capability.Nominees|capability.FailNominating) {
		step.Nominates, step.Changes, step.Node = false, 0, ""
	}
	if step.Op == trace.Event && !can.Has(capability.Hints) {
		step.Pod, step.Plugins, step.Error = "", 0, false
	}
	for change := trace.Label; change != 0; change <<= 1 {
		if !can.Has(ops.Needs(&trace.Step{Op: step.Op, Changes: change})) && step.Changes.Has(change) {
			if step.Changes &^= change; change == trace.Nominated {
				step.Node = ""
			}
		}
	}
	if step.SetsPriority && !can.Has(capability.Reprioritizing) {
		step.SetsPriority, step.Priority = false, 0
	}
	if step.Op == trace.Update && step.Changes == 0 && !step.SetsPriority {
		step.Changes = trace.Label
	}
}

// RandomInput returns an input of uniformly random bytes, about forty steps long.
func RandomInput(rng *rand.Rand) []byte {
	data := make([]byte, 60*StepBytes)
	for i := range data {
		data[i] = byte(rng.Uint32())
	}
	return data
}
