package contract

import "iter"

// This file names the situations that the report of coverage counts. model/conditions.go says when each arises.

// Condition is a situation in which a rule has something to say.
type Condition uint8

// The conditions. The table below says what each is.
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
	BackoffOwed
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
	Published
	Unpublished
	RestartedPublished
	NodeHeld
	NodeFree
	PreCheckFailed
	ActivatedSeveral
	TreePopped
)

var conditions = [...]struct{ rule, text string }{
	UpdatedInFlight:      {"membership/one-place", "a pod in flight is updated"},
	LateWrite:            {"membership/one-place", "a write arrives late"},
	EndedAfterDelete:     {"membership/in-flight", "an attempt ends after its pod was deleted"},
	RefusedBeforeActive:  {"membership/gates", "a gate refuses a pod on its way to active"},
	RefusedBeforeBackoff: {"membership/gates", "a gate refuses a pod on its way to backoff"},
	RefusedWhileParked:   {"membership/gates", "a gate refuses an unschedulable pod"},
	RefusedAgain:         {"membership/gates", "a gate refuses a gated pod"},
	GateReopened:         {"membership/gates", "a gated pod passes the gates"},
	ParkedByFailure:      {"membership/wake", "a rejection parks a pod"},
	Erred:                {"membership/wake", "an attempt errs"},
	WokenInFlight:        {"membership/wake", "a pod is woken by what happened during its attempt"},
	EventWoke:            {"membership/wake", "an event wakes a pod"},
	EventSkipped:         {"membership/wake", "an event leaves a pod parked"},
	EventFiltered:        {"membership/wake", "an event does not concern a gated pod's gate"},
	HintFailed:           {"membership/wake", "a hint fails"},
	UpdateWoke:           {"membership/wake", "an update wakes a pod"},
	UpdateSkipped:        {"membership/wake", "an update leaves a pod parked"},
	ActivatedParked:      {"membership/activate", "a parked pod is activated"},
	ActivatedBackoff:     {"membership/activate", "a pod in backoff is activated"},
	ActivatedInFlight:    {"membership/activate", "a pod in flight is activated"},
	DeletedRejected:      {"gauge/plugin", "a rejected pod is deleted"},
	PoppedAmongOthers:    {"order/pop", "a pop has a choice"},
	PoppedEarly:          {"order/pop", "a pop takes from backoff"},
	PoppedUpdated:        {"order/latest", "a pop takes a pod that was updated"},
	BackoffOwed:          {"timing/backoff", "a woken pod owes backoff"},
	BackoffHeld:          {"timing/backoff", "time passes short of a backoff's end"},
	BackoffEnded:         {"timing/backoff", "time passes a backoff's end"},
	BackoffDoubled:       {"timing/backoff", "a backoff doubles"},
	BackoffCapped:        {"timing/backoff", "a backoff is capped"},
	PendingWake:          {"timing/backoff", "a pending plugin's wake skips backoff"},
	TimeoutHeld:          {"timing/timeout", "time passes short of a timeout"},
	TimeoutPassed:        {"timing/timeout", "time passes a timeout"},
	PopBlocked:           {"liveness/pop", "a pop waits"},
	PopWoken:             {"liveness/pop", "a waiting pop is given a pod"},
	Nominated:            {"nomination/reserved", "a node is reserved"},
	NominationCleared:    {"nomination/reserved", "a nomination is cleared"},
	NominationKept:       {"nomination/reserved", "an update names no node"},
	DeletedNominee:       {"nomination/reserved", "a nominated pod is deleted"},
	NominatedTooLate:     {"nomination/reserved", "a deleted or bound pod is nominated"},
	MemberIncomplete:     {"group/member", "a member comes without its group"},
	MemberPending:        {"group/member", "a member comes during its group's attempt"},
	MembersReadmitted:    {"group/member", "a group comes after its members"},
	GroupDissolved:       {"group/member", "a group is deleted before its members"},
	MemberJoined:         {"group/entry", "a member joins an entry"},
	MemberLeft:           {"group/entry", "a member leaves an entry"},
	EntryWoken:           {"group/entry", "a gated entry is woken"},
	GroupPopped:          {"group/entry", "an entry is popped"},
	GroupSucceeded:       {"group/entry", "members remain after a success"},
	GroupFailed:          {"group/entry", "members remain after a failure"},
	Assumed:              {"binding/once", "a pod is assumed"},
	AssumedNominee:       {"binding/once", "a nominated pod is assumed"},
	Bound:                {"binding/once", "a pod is bound"},
	BindingFailed:        {"binding/once", "a binding fails"},
	Published:            {"binding/published", "a node is published"},
	Unpublished:          {"binding/published", "a published node is cleared"},
	RestartedPublished:   {"binding/published", "a restart finds a published node"},
	NodeHeld:             {"binding/reserved", "a pod asks for a node that another holds"},
	NodeFree:             {"binding/reserved", "a pod asks for a free node"},
	PreCheckFailed:       {"membership/wake", "a pre-check turns an event away from a parked pod"},
	ActivatedSeveral:     {"membership/activate", "several pods are activated in one call"},
	TreePopped:           {"group/entry", "the members of several groups are popped together"},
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
