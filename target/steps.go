package target

import "github.com/queueconform/queueconform/trace"

// Step defines a custom step, for a queue that is told of more than pods. The suite generates, shrinks, stores and fuzzes custom
// steps like its built-in steps. In a trace they start with "do", as in "do add-queue q1 strict".
//
// Stored traces stay valid when a target's steps change. Stored fuzz inputs do not, because they refer to steps by number.
type Step struct {
	// Form is the step's name followed by its arguments, as in "add-queue q1|q2 |strict". Each argument lists its choices, separated
	// by "|". An empty choice leaves the argument out. Put the simplest choice first, because the shrinker prefers earlier choices.
	// Several steps may have the same name. The flag --without takes that name.
	Form string
	// Weight says how often the generator picks the step. Zero means 2, which is the weight of delete. The weight of pop is 12.
	Weight int
	// Neutral says that the step should move no pod and should not change how later steps behave, so the whole contract still
	// applies. A trace with any custom step that is not neutral is checked only against the invariants.
	Neutral bool
	// Theme is a name shared by steps that affect each other, for a target with many steps.
	// Each random trace uses the steps of one to three themes, and the steps that have no theme.
	Theme string
	// Opens marks a setup step. Most traces of its theme start with it, and the generator does not pick it later in a trace.
	Opens bool
	// Then lists the forms of the steps that the generator takes right after this step, such as a write after a step that makes the
	// next write fail. Each of their lines must also match the Form of some step.
	Then []string
	// Feature, if set, is a feature gate without which the step does nothing, so the generator leaves the step out.
	Feature trace.Feature
}

// Stepper is an adapter that can run the custom steps in [Target.Steps]. It enables the do step.
type Stepper interface {
	// Do runs a custom step. words has one element for each argument in [Step.Form], which is "" if the argument was left out.
	// Do must accept any step in any state: if the step does not apply, it does nothing and returns false.
	Do(name string, words []string) (applied bool, err error)
}

// Shelver is a [Stepper] whose custom steps can leave a pod with no queue to wait in, as when a Kueue workload's LocalQueue is
// deleted. The suite does not report a shelved pod as lost.
type Shelver interface {
	// Shelved reports whether the pod has no queue to wait in. After every step, it is called for each pod.
	// Answer from the objects that the custom steps have created, never from what the queue holds.
	Shelved(pod string) bool
}
