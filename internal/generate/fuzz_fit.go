package generate

import (
	"time"

	"github.com/queueconform/queueconform/internal/capability"
	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// maxFuzzedBatch limits a batch so that the model can try all its orders, even if a waiting pop joins the batch.
const maxFuzzedBatch = contract.MaxBatchSteps - 1

// Fit removes whatever the target or the scope does not allow from a decoded trace, so that every fuzz input can run.
// The scope must have passed [capability.Scope.Check].
func Fit(t trace.Trace, info capability.Info, scope capability.Scope) trace.Trace {
	decoded := t.Features
	t.Features = scope.Choose(info, func(feature trace.Feature) bool { return decoded[feature] })
	scope.Invariants = scope.Invariants || info.InvariantsOnly(t)
	can := scope.Allows(info, t.Features)
	if !can.Has(capability.Concurrency) {
		t.Schedule = 0
	}
	if !can.Has(capability.FineBackoff) {
		t.Settings.InitialBackoff = max(t.Settings.InitialBackoff, time.Second)
	}
	t.Settings, _ = scope.ApplySettings(t.Settings) // Scope.Check has reported any error.
	var steps []trace.Step
	together := 0
	for _, step := range t.Steps {
		strip(&step, can)
		if !info.Takes(step.Op) || !can.Has(ops.Needs(&step)) || scope.Without.Excludes(&step) != "" {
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
	switch {
	case len(steps) > 0:
	case info.System != nil:
		t.Steps = []trace.Step{{Op: trace.Advance, Duration: time.Second}}
	default:
		t.Steps = Decode(nil, nil).Steps
	}
	return t
}

// strip removes the options of a step that need a capability which is not in can.
func strip(step *trace.Step, can capability.Set) {
	if !can.Has(capability.Concurrency) {
		// A waiting pop would race with the next step that hands a pod back.
		step.Concurrent, step.Wait = false, false
	}
	if step.Op == trace.Add && !can.Has(capability.Groups) {
		step.Group = ""
	}
	if step.Group != "" && !can.Has(capability.MixedGroups) {
		step.Priority = 0
	}
	if !can.Has(capability.PendingStatus) {
		step.Pending = 0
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
