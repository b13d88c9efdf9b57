// Package keys is the reference state machine of a queue that holds keys, as
// a controller's work queue does. docs/keys.md states in prose what it states
// in code. Package model, for queues of pods, explains the terms that the two share.
//
// The queue knows nothing of pods. They live in a "cache", and each change to
// one "adds" its key. A key that is added is "ready". It is active, unless it is
// in flight: then it becomes active when its attempt ends.
//
//	add ─► active ─► in flight ─► gone
//	         ▲           │
//	         │           │failure
//	         │           ▼
//	         └── backoff, or unschedulable
//
// A failure starts a "timer", which adds the key when it fires.
//
// Nothing takes a key out but a pop. One whose pod is not in the cache is "stale".
// The caller "discards" it, which ends its attempt at once, and pops again.
// The model is not shown that, so it accepts any order for stale keys.
//
// Like package model it accepts, and does not predict: it keeps a set of
// possible states for each key, and an observation strikes some out.
package keys
