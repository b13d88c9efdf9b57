package target

// Step is a kind of step that an adapter defines for itself. It is drawn, shrunk,
// stored and fuzzed like any other. A trace spells it after the word "do".
type Step struct {
	// Form is the step's name and then its words, each with its choices, the
	// plainest first: "add-queue q1|q2 |strict". An empty choice leaves the word
	// out. Several steps may have one name. Stored traces outlive a change to a
	// target's steps. Stored fuzz inputs count them, and do not.
	Form string
	// Weight is how often it is drawn. Zero is 2, as for delete; a pop has 12.
	Weight int
	// Neutral says that it should move no pod, and change nothing about what does.
	// A trace with a step that is not neutral is held to the invariants alone.
	Neutral bool
	// Theme groups steps that bear on each other. A trace draws from one to three themes, and from the steps with none.
	Theme string
	// Opens says that the step is not drawn, but sets the stage: most traces of its theme start with it.
	Opens bool
}

// Stepper is a queue whose target has [Target.Steps].
type Stepper interface {
	// Do takes a step. It gets a word for each of the form's after the name,
	// which is empty if it was left out. Any step must be legal in any state:
	// if it does not apply, Do does nothing and returns false.
	Do(name string, words []string) (applied bool, err error)
}

// Shelver is a [Stepper] whose steps can leave the queue with no place for a
// pod that exists, as when the queue that a job names has been deleted.
type Shelver interface {
	// Shelved reports whether that is so now. It answers from the objects
	// that the steps have made, and never from what the queue holds.
	Shelved(pod string) bool
}
