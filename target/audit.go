package target

// Auditor is a [Stepper] that is a whole scheduler with plugins of its own. Its steps
// make the pods and all else, so a trace has only those and advance, and of
// the [Queue] only Close is called. The rule plugin/wake takes the place of the queue's rules.
type Auditor interface {
	// Audit lets the scheduler come to rest, and looks for a parked pod that could be placed.
	// It is called after every step, and may let time pass.
	Audit() Audit
}

// Audit is what an [Auditor] saw.
type Audit struct {
	// Pods says, by name, where each pod is: "on n1".
	Pods map[string]string
	// Examined counts the refusals of pods that this audit was the first to examine. A pod that stays parked counts once.
	Examined int
	// Notes name what has happened since the last audit, such as "refused by NodePorts". A report counts each.
	Notes []string
	// Stranded is set only if a placement has proved it.
	Stranded *Stranded
	// Inconclusive says why the pods could not be examined, if they could not. The run then does not pass.
	Inconclusive string
}

// Stranded is a pod that nothing woke, and that was placed once it was activated.
type Stranded struct {
	Pod, Node string
	// Plugin refused the pod for some Reason, until an Event that should have woken it.
	// The three make up the finding's id, so they hold only letters, digits and hyphens.
	Plugin, Event, Reason string
	// Story says what became of the event, and Details says more.
	Story, Details string
	// Evidence, if set, returns files that show the fault without the suite, by their names.
	Evidence func() map[string]string
}
