package model

// KeyTraits describe a queue that holds keys, and whose caller looks each object up when it pops its key.
//
// The zero value is the plainest such queue. It hands out keys in the order in
// which they became active, and each to one attempt at a time. Every failure
// backs off, on an exact timer, and an add ends that wait. It is not told of
// deletions. docs/keys.md has the whole contract.
type KeyTraits struct {
	// Priority says which priority a key has when it is added again with another.
	Priority KeyPriority
	// DeleteAdds says that a deletion adds the key, so that the caller gets to clean up.
	DeleteAdds bool
	// Parks says that a rejected key waits for the setting max-unschedulable, and not for its backoff.
	Parks bool
	// TimerSurvivesAdd says that an add does not cancel a backoff, which adds the key once more when it ends.
	TimerSurvivesAdd bool
	// WokenKeepsTurn says that a key whose wait an add ends may pop as if it had been active since its failure.
	WokenKeepsTurn bool
	// SweptTimers says that a periodic sweep releases all the keys of a pool that are due:
	// up to a second late from backoff, and up to 30 seconds late if they are parked.
	SweptTimers bool
	// CountsAttempts says that backoff grows with every attempt since the key was last added.
	// Otherwise it grows with each backoff in a row, and adds change nothing.
	CountsAttempts bool
	// UncappedFirstBackoff says that the maximum, even one of 0, holds only from the second backoff on.
	UncappedFirstBackoff bool
	// ActiveCountsReadded says that the gauge of the active pool includes a key that was added during its attempt.
	ActiveCountsReadded bool
}

// KeyPriority says which priority a queue of keys sorts a key by.
type KeyPriority uint8

// The ways to treat priorities. In each, a failure hands a key back with the priority that it was popped with.
const (
	// NoPriority sorts all keys alike.
	NoPriority KeyPriority = iota
	// LatestPriority takes that of the last add.
	LatestPriority
	// HighestPriority keeps the highest since the key was last popped.
	HighestPriority
	// FirstPriority ignores that of an add while the key is active or in flight.
	FirstPriority
)
