package contract

import "iter"

// Condition is a situation that exercises a rule. A report's coverage counts how often each arose.
// model/conditions.go detects them.
type Condition uint8

// The conditions. The table below has the rule and the description of each.
const (
	UpdatedInFlight Condition = iota
	LateWrite
	EndedAfterDelete
	RefusedBeforeActive
	RefusedBeforeBackoff
	RefusedWhileParked
	RefusedAgain
	GateReopened
	ParkedByFailure
	Erred
	WokenInFlight
	EventWoke
	EventSkipped
	EventFiltered
	HintFailed
	UpdateWoke
	UpdateSkipped
	ActivatedParked
	ActivatedBackoff
	ActivatedInFlight
	DeletedRejected
	PoppedAmongOthers
	PoppedEarly
	PoppedUpdated
	BackoffEntered
	BackoffHeld
	BackoffEnded
	BackoffDoubled
	BackoffCapped
	PendingWake
	TimeoutHeld
	TimeoutPassed
	PopBlocked
	PopWoken
	Nominated
	NominationCleared
	NominationKept
	DeletedNominee
	NominatedTooLate
	MemberIncomplete
	MemberPending
	MembersReadmitted
	GroupDissolved
	MemberJoined
	MemberLeft
	EntryWoken
	GroupPopped
	GroupSucceeded
	GroupFailed
	Assumed
	AssumedNominee
	Bound
	BindingFailed
	NominatedNodeNameSet
	NominatedNodeNameCleared
	RestartedPublished
	NodeHeld
	NodeFree
	PreCheckFailed
	ActivatedSeveral
	TreePopped
)

var conditions = [...]struct{ rule, text string }{
	UpdatedInFlight:          {"membership/one-place", "a pod in flight is updated"},
	LateWrite:                {"membership/one-place", "a lagging watch delivers a pod change late"},
	EndedAfterDelete:         {"membership/in-flight", "an attempt ends after its pod was deleted"},
	RefusedBeforeActive:      {"membership/gates", "a gate refuses a pod on its way to active"},
	RefusedBeforeBackoff:     {"membership/gates", "a gate refuses a pod on its way to backoff"},
	RefusedWhileParked:       {"membership/gates", "a gate refuses an unschedulable pod"},
	RefusedAgain:             {"membership/gates", "a gate refuses a gated pod again"},
	GateReopened:             {"membership/gates", "a gated pod passes the gates"},
	ParkedByFailure:          {"membership/wake", "a rejection parks a pod"},
	Erred:                    {"membership/wake", "an attempt fails with an error"},
	WokenInFlight:            {"membership/wake", "a rejected pod is woken by an event that came during its attempt"},
	EventWoke:                {"membership/wake", "an event wakes a pod"},
	EventSkipped:             {"membership/wake", "an event leaves a pod parked"},
	EventFiltered:            {"membership/wake", "a gated pod ignores an event that its gate did not register for"},
	HintFailed:               {"membership/wake", "a hint returns an error"},
	UpdateWoke:               {"membership/wake", "an update wakes a pod"},
	UpdateSkipped:            {"membership/wake", "an update leaves a pod parked"},
	ActivatedParked:          {"membership/activate", "a parked pod is activated"},
	ActivatedBackoff:         {"membership/activate", "a pod in backoff is activated"},
	ActivatedInFlight:        {"membership/activate", "a pod in flight is activated"},
	DeletedRejected:          {"gauge/plugin", "a rejected pod is deleted"},
	PoppedAmongOthers:        {"order/pop", "a pop chooses among several pods"},
	PoppedEarly:              {"order/pop", "a pop takes a pod from backoff"},
	PoppedUpdated:            {"order/latest", "a pop takes a pod that was updated"},
	BackoffEntered:           {"timing/backoff", "a pod enters backoff"},
	BackoffHeld:              {"timing/backoff", "time passes, but a backoff has not ended yet"},
	BackoffEnded:             {"timing/backoff", "a backoff ends"},
	BackoffDoubled:           {"timing/backoff", "a backoff doubles"},
	BackoffCapped:            {"timing/backoff", "a backoff is capped at the maximum"},
	PendingWake:              {"timing/backoff", "a pod skips backoff because a plugin that returned Pending wakes it"},
	TimeoutHeld:              {"timing/timeout", "time passes, but a parked pod has not timed out yet"},
	TimeoutPassed:            {"timing/timeout", "a parked pod times out"},
	PopBlocked:               {"liveness/pop", "a pop has to wait for a pod"},
	PopWoken:                 {"liveness/pop", "a waiting pop is given a pod"},
	Nominated:                {"nomination/reserved", "a pod is nominated to a node"},
	NominationCleared:        {"nomination/reserved", "a nomination is cleared"},
	NominationKept:           {"nomination/reserved", "a nominated pod gets an update with no status.nominatedNodeName"},
	DeletedNominee:           {"nomination/reserved", "a nominated pod is deleted"},
	NominatedTooLate:         {"nomination/reserved", "a deleted or bound pod is nominated"},
	MemberIncomplete:         {"group/member", "a member arrives while its PodGroup does not exist"},
	MemberPending:            {"group/member", "a member arrives or fails during its group's attempt"},
	MembersReadmitted:        {"group/member", "a group is created after its members"},
	GroupDissolved:           {"group/member", "a group is deleted before its members"},
	MemberJoined:             {"group/entry", "a member joins other queued members of its group"},
	MemberLeft:               {"group/entry", "a queued member is deleted"},
	EntryWoken:               {"group/entry", "a gated group is woken"},
	GroupPopped:              {"group/entry", "a group is popped"},
	GroupSucceeded:           {"group/entry", "members are requeued after their group's attempt succeeds"},
	GroupFailed:              {"group/entry", "members are requeued after their group's attempt fails"},
	Assumed:                  {"binding/once", "a pod is assumed"},
	AssumedNominee:           {"binding/once", "a nominated pod is assumed"},
	Bound:                    {"binding/once", "a pod is bound"},
	BindingFailed:            {"binding/once", "a binding fails"},
	NominatedNodeNameSet:     {"binding/published", "an assumed pod's node is written to status.nominatedNodeName"},
	NominatedNodeNameCleared: {"binding/published", "a failure clears status.nominatedNodeName"},
	RestartedPublished:       {"binding/published", "the scheduler restarts while a pod has status.nominatedNodeName"},
	NodeHeld:                 {"binding/reserved", "a pod tries a node that another pod occupies or is nominated to"},
	NodeFree:                 {"binding/reserved", "a pod tries a free node"},
	PreCheckFailed:           {"membership/wake", "an event's PreEnqueueCheck filters out a parked pod"},
	ActivatedSeveral:         {"membership/activate", "several pods are activated in one call"},
	TreePopped:               {"group/entry", "the members of several groups are popped together"},
}

// Rule returns the name of the rule that the condition exercises.
func (c Condition) Rule() string { return conditions[c].rule }

func (c Condition) String() string { return conditions[c].text }

// ConditionCounts holds how often each condition arose.
type ConditionCounts [len(conditions)]int

// Conditions yields every condition.
func Conditions() iter.Seq[Condition] {
	return func(yield func(Condition) bool) {
		for c := range conditions {
			if !yield(Condition(c)) {
				return
			}
		}
	}
}
