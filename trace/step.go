package trace

import "time"

// Step is one line of a trace. Each field names the steps that use it.
type Step struct {
	Op Op
	// Concurrent makes the step run at once with the one before it.
	Concurrent bool
	// Changes is what Add gives the pod, or Update does to it. A Fail that names a node has Nominated.
	Changes Changes
	// Plugins are those that rejected the pod in a Fail. With none, the attempt erred.
	// For an Event with a Pod they are the only ones whose hints skip the other pods, if there are any.
	Plugins Plugins
	// Pending are those among Plugins whose wake skips backoff.
	Pending Plugins
	// Trigger is NodeEvent, QuotaEvent or PodEvent, for an Event.
	Trigger Trigger
	// Outcome is the result that EndGroup reports.
	Outcome Outcome
	// Error makes a Gate or the hints of an Event answer with an error, and a Bind fail.
	Error bool
	// Wait makes a Pop block where nothing can be popped.
	Wait bool
	// Exclusive makes an Assume succeed only on a node that nobody else holds.
	Exclusive bool
	// SetsPriority makes an Update change the pod's priority.
	SetsPriority bool
	// Nominates makes a Fail end with a nomination: to Node if Changes has Nominated, and else to the published node.
	Nominates bool
	// SecondProfile makes an Add give its pod to the scheduler's other profile.
	SecondProfile bool
	// Priority is that of the pod in an Add or such an Update, or of the group in an AddGroup or an AddComposite.
	Priority int32
	// Pod is the pod that the step is about. For an Event it is the only pod
	// whose hints do not answer Skip, if it is set.
	Pod string
	// Others are the further pods of an Activate, or those for which the pre-check of an Event fails.
	Others []string
	// Parent is the composite group that holds the Group of an AddGroup or an AddComposite, if any does.
	Parent string
	// Group is the group that an Add joins, or that a group step is about.
	Group string
	// Node is the node of a Nominate, an Assume or a change of Nominated. Empty clears a nomination.
	Node string
	// Duration is how far an Advance moves the clock.
	Duration time.Duration
	// Expectations are the claims of an Expect.
	Expectations []Expectation
	// Words are the name of a Do, and what follows it.
	Words []string
	// Turns say how the first of some steps that run at once interleaves with the others.
	Turns []Turn
	// Line is where the step stood in its file, or 0.
	Line int
}

// Changes is a set of changes to a pod. It gains no more: a further change is a field of [Step].
type Changes uint8

// The changes. Add takes Gates, Hold and Nominated; Update takes all but Gates.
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

// GroupNode is where a group's success places its members, on a target that decides for all of them at once.
const GroupNode = "n1"

// Outcome is the result of a group's attempt.
type Outcome uint8

// The outcomes.
const (
	Succeeded Outcome = iota
	Rejected
	Errored
)

var outcomeWords = words[Outcome]{"result", []string{"success", "rejected", "error"}}

func (o Outcome) String() string { return outcomeWords.name(o) }
