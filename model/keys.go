package model

import "github.com/queueconform/queueconform/trace"

// KeyTraits describes a queue of keys, such as a controller's work queue. Its caller looks up the object after popping the key.
//
// The zero value describes the simplest such queue. It pops keys in the order in which they became active, and never has two
// attempts open for one key. Every failure backs off on an exact timer, and adding the key ends the backoff. Deleting a pod does
// nothing to the queue. docs/keys.md has the whole contract.
type KeyTraits struct {
	// Priority says whether higher priorities pop first, and which priority wins when a key is added again with a different one.
	Priority KeyPriority
	// DeleteAdds says that deleting a pod adds its key, as most controllers do so that they can clean up.
	DeleteAdds bool
	// Parks says that a rejected key waits in unschedulable until the timeout, and then goes straight to active.
	// Only errors back off. Unless CountsAttempts is set, a rejection resets the backoff to its initial value.
	Parks bool
	// TimerSurvivesAdd says that adding a key does not cancel its backoff timer, so the timer adds the key again when it fires.
	TimerSurvivesAdd bool
	// WokenKeepsTurn says that when an add ends a key's wait, the key may be ordered as if it had been active since its failure.
	WokenKeepsTurn bool
	// SweptTimers says that the queue has no exact timers. A periodic sweep releases all keys of a pool whose wait is over: up to a
	// second late from backoff, and up to 30 seconds late from unschedulable. A blocked pop must get the highest priority among the
	// keys of one sweep. To have that tested, give the queue target.Config.Clock.
	SweptTimers bool
	// CountsAttempts says that backoff doubles with every attempt since the key was last added, so that an add resets it.
	// An add of a key that is active or in flight may reset it or not.
	// Without this trait, backoff doubles with each consecutive backoff, and an add does not reset it.
	CountsAttempts bool
	// UncappedFirstBackoff says that the first backoff is always the initial backoff, even if the maximum is lower or zero.
	UncappedFirstBackoff bool
	// ActiveCountsReadded says that the pending gauge of the active pool counts a key that was added again while in flight.
	ActiveCountsReadded bool
	// ActivateBacksOff says that the adapter's Activate and ActivateAll are rate-limited adds, such as AddRateLimited. Each key
	// then counts one more failure, and backs off unless it is active already.
	ActivateBacksOff bool
	// PriorityOf, if set, says that the call chooses the priority, as in a queue with a fast and a slow lane. It returns the priority
	// with which a type of step adds a key. usual is the pod's priority or, for trace.Fail, the priority that the key was popped with.
	PriorityOf func(step trace.Op, usual int32) int32
}

// KeyPriority says which priority a queue of keys sorts a key by.
type KeyPriority uint8

// The values of KeyPriority. With all of them, a failed key is handed back with the priority that it was popped with.
const (
	// NoPriority ignores priorities.
	NoPriority KeyPriority = iota
	// LatestPriority uses the priority of the latest add.
	LatestPriority
	// HighestPriority uses the highest priority that the key was given since it was last popped.
	HighestPriority
	// FirstPriority keeps the priority of a key that is active or in flight. Otherwise it uses the priority of the latest add.
	FirstPriority
)
