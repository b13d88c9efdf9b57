package trace

import "time"

// Step is one line of a trace. The comment on each field says which types of step use it.
type Step struct {
	Op Op
	// Concurrent makes the step run at the same time as the previous step. Its line starts with "and".
	Concurrent bool
	// Changes holds the options of an Add, or the changes that an Update makes. A Fail with nominate=NODE has Nominated.
	Changes Changes
	// Plugins holds the plugins that reject the pod in a Fail. If it is empty, the attempt fails with an error.
	// In an Event with a Pod, it holds the plugins of by=: only their hints answer Skip for the other pods.
	Plugins Plugins
	// Pending holds the plugins of a Fail, among Plugins, that returned the status Pending. A pod that they wake skips backoff.
	Pending Plugins
	// Trigger is the type of an Event: NodeEvent, QuotaEvent or PodEvent.
	Trigger Trigger
	// Outcome is the result of the group's attempt in an EndGroup.
	Outcome Outcome
	// Error makes a Bind fail. In a Gate it makes the quota gate return an error, and in an Event the hints.
	Error bool
	// Wait makes a Pop block if there is nothing to pop. Without it, such a Pop is skipped.
	Wait bool
	// Exclusive makes an Assume fail if another pod is on the node, or is nominated to it with no lower priority.
	Exclusive bool
	// SetsPriority makes an Update change the pod's priority.
	SetsPriority bool
	// Nominates makes a Fail nominate the pod: to Node if Changes has Nominated, and otherwise to its status.nominatedNodeName.
	Nominates bool
	// SecondProfile makes an Add create the pod in the second scheduler profile.
	SecondProfile bool
	// Priority is the pod's priority in an Add or an Update with SetsPriority, or the group's in an AddGroup or AddComposite.
	Priority int32
	// Pod names the pod that the step acts on. In an Event it is the optional only= pod: hints answer Skip for all other pods.
	Pod string
	// Others names the additional pods of an Activate, or the except= pods of an Event, which its PreEnqueueCheck filters out.
	Others []string
	// Parent names the composite group that holds the new group of an AddGroup or AddComposite. It may be empty.
	Parent string
	// Group names the group that the pod of an Add joins, or the group that a step such as AddGroup acts on.
	Group string
	// Node names the node of a Nominate, an Assume or a step whose Changes has Nominated. An empty Node clears a nomination.
	Node string
	// Duration is how far an Advance moves the clock.
	Duration time.Duration
	// Expectations holds the assertions of an Expect.
	Expectations []Expectation
	// Words holds the name and the arguments of a custom step (Do).
	Words []string
	// Turns says how the steps of a batch interleave. It is set only on the first step of the batch.
	Turns []Turn
	// Line is the step's line number in its file, or 0.
	Line int
}

// Changes is a set of changes to a pod. All its bits are in use, so a new type of change needs a new field in [Step].
type Changes uint8

// The changes. An Add accepts Gates, Hold and Nominated. An Update accepts all but Gates.
const (
	Label Changes = 1 << iota
	Toleration
	Annotation
	Gates
	DropGates
	Hold
	Unhold
	Nominated
)

// Has reports whether c holds any of the given changes.
func (c Changes) Has(some Changes) bool { return c&some != 0 }

// GroupNode is the node on which a successful group attempt assumes all members, if the target declares the trait WholeGroups.
const GroupNode = "n1"

// Outcome is the result of a group's attempt.
type Outcome uint8

// The outcomes of a group's attempt.
const (
	Succeeded Outcome = iota
	Rejected
	Errored
)

var outcomeWords = words[Outcome]{"result", []string{"success", "rejected", "error"}}

// Rejectors returns the plugins that reject each member of a group with this outcome.
func (o Outcome) Rejectors() Plugins {
	if o == Rejected {
		return FitPlugin.Set()
	}
	return 0
}

func (o Outcome) String() string { return outcomeWords.name(o) }
