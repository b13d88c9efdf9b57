package model

import (
	"iter"
	"math/bits"
)

// Condition is a situation in which a rule has something to say. Its number may change between releases.
type Condition uint8

const (
	updatedInFlight Condition = iota
	lateWrite
	endedAfterDelete
	refusedBeforeActive
	refusedBeforeBackoff
	refusedWhileParked
	refusedAgain
	gateReopened
	parkedByFailure
	erred
	wokenInFlight
	eventWoke
	eventSkipped
	eventFiltered
	hintFailed
	updateWoke
	updateSkipped
	activatedParked
	activatedBackoff
	activatedInFlight
	deletedRejected
	poppedAmongOthers
	poppedEarly
	poppedUpdated
	backoffOwed
	backoffHeld
	backoffEnded
	backoffDoubled
	backoffCapped
	pendingWake
	timeoutHeld
	timeoutPassed
	popBlocked
	popWoken
	nominated
	nominationCleared
	nominationKept
	deletedNominee
	nominatedTooLate
	memberIncomplete
	memberPending
	membersReadmitted
	groupDissolved
	memberJoined
	memberLeft
	entryWoken
	groupPopped
	groupSucceeded
	groupFailed
	assumed
	assumedNominee
	bound
	bindingFailed
	published
	unpublished
	restartedPublished
	nodeHeld
	nodeFree
)

var conditions = [...]struct{ rule, text string }{
	updatedInFlight:      {"membership/one-place", "a pod in flight is updated"},
	lateWrite:            {"membership/one-place", "a write arrives late"},
	endedAfterDelete:     {"membership/in-flight", "an attempt ends after its pod was deleted"},
	refusedBeforeActive:  {"membership/gates", "a gate refuses a pod on its way to active"},
	refusedBeforeBackoff: {"membership/gates", "a gate refuses a pod on its way to backoff"},
	refusedWhileParked:   {"membership/gates", "a gate refuses an unschedulable pod"},
	refusedAgain:         {"membership/gates", "a gate refuses a gated pod"},
	gateReopened:         {"membership/gates", "a gated pod passes the gates"},
	parkedByFailure:      {"membership/wake", "a rejection parks a pod"},
	erred:                {"membership/wake", "an attempt errs"},
	wokenInFlight:        {"membership/wake", "a pod is woken by what happened during its attempt"},
	eventWoke:            {"membership/wake", "an event wakes a pod"},
	eventSkipped:         {"membership/wake", "an event leaves a pod parked"},
	eventFiltered:        {"membership/wake", "an event does not concern a gated pod's gate"},
	hintFailed:           {"membership/wake", "a hint fails"},
	updateWoke:           {"membership/wake", "an update wakes a pod"},
	updateSkipped:        {"membership/wake", "an update leaves a pod parked"},
	activatedParked:      {"membership/activate", "a parked pod is activated"},
	activatedBackoff:     {"membership/activate", "a pod in backoff is activated"},
	activatedInFlight:    {"membership/activate", "a pod in flight is activated"},
	deletedRejected:      {"gauge/plugin", "a rejected pod is deleted"},
	poppedAmongOthers:    {"order/pop", "a pop has a choice"},
	poppedEarly:          {"order/pop", "a pop takes from backoff"},
	poppedUpdated:        {"order/latest", "a pop takes a pod that was updated"},
	backoffOwed:          {"timing/backoff", "a woken pod owes backoff"},
	backoffHeld:          {"timing/backoff", "time passes short of a backoff's end"},
	backoffEnded:         {"timing/backoff", "time passes a backoff's end"},
	backoffDoubled:       {"timing/backoff", "a backoff doubles"},
	backoffCapped:        {"timing/backoff", "a backoff is capped"},
	pendingWake:          {"timing/backoff", "a pending plugin's wake skips backoff"},
	timeoutHeld:          {"timing/timeout", "time passes short of a timeout"},
	timeoutPassed:        {"timing/timeout", "time passes a timeout"},
	popBlocked:           {"liveness/pop", "a pop waits"},
	popWoken:             {"liveness/pop", "a waiting pop is given a pod"},
	nominated:            {"nomination/reserved", "a node is reserved"},
	nominationCleared:    {"nomination/reserved", "a nomination is cleared"},
	nominationKept:       {"nomination/reserved", "an update names no node"},
	deletedNominee:       {"nomination/reserved", "a nominated pod is deleted"},
	nominatedTooLate:     {"nomination/reserved", "a deleted or bound pod is nominated"},
	memberIncomplete:     {"group/member", "a member comes without its group"},
	memberPending:        {"group/member", "a member comes during its group's attempt"},
	membersReadmitted:    {"group/member", "a group comes after its members"},
	groupDissolved:       {"group/member", "a group is deleted before its members"},
	memberJoined:         {"group/entry", "a member joins an entry"},
	memberLeft:           {"group/entry", "a member leaves an entry"},
	entryWoken:           {"group/entry", "a gated entry is woken"},
	groupPopped:          {"group/entry", "an entry is popped"},
	groupSucceeded:       {"group/entry", "members remain after a success"},
	groupFailed:          {"group/entry", "members remain after a failure"},
	assumed:              {"binding/once", "a pod is assumed"},
	assumedNominee:       {"binding/once", "a nominated pod is assumed"},
	bound:                {"binding/once", "a pod is bound"},
	bindingFailed:        {"binding/once", "a binding fails"},
	published:            {"binding/published", "a node is published"},
	unpublished:          {"binding/published", "a published node is cleared"},
	restartedPublished:   {"binding/published", "a restart finds a published node"},
	nodeHeld:             {"binding/reserved", "a pod asks for a node that another holds"},
	nodeFree:             {"binding/reserved", "a pod asks for a free node"},
}

// Rule returns the name of the rule that the condition exercises.
func (c Condition) Rule() string { return conditions[c].rule }

func (c Condition) String() string { return conditions[c].text }

// Conditions is a set of conditions.
type Conditions struct{ bits uint64 }

// AllConditions returns the set of every condition.
func AllConditions() Conditions { return Conditions{1<<len(conditions) - 1} }

// All yields the conditions in the set.
func (s Conditions) All() iter.Seq[Condition] {
	return func(yield func(Condition) bool) {
		for rest := s.bits; rest != 0 && yield(Condition(bits.TrailingZeros64(rest))); {
			rest &= rest - 1
		}
	}
}

// Reached returns the conditions that have arisen since it was last called.
func (m *Model) Reached() (reached Conditions) {
	reached, m.reached = m.reached, Conditions{}
	return reached
}

func (m *Model) reach(c Condition) { m.reached.bits |= 1 << c }
