// Package keys is the model of a queue of keys, such as a controller's work queue.
// docs/keys.md describes the same contract in prose.
//
// The queue knows nothing about pods. They live in an informer's cache, and each change to a pod adds its key.
// An added key is called "ready". A ready key is active, unless it is in flight: then it becomes active when its attempt ends.
//
//	add ─► active ─► in flight ─► gone
//	         ▲           │
//	         │           │failure
//	         │           ▼
//	         └── backoff, or unschedulable
//
// A failure starts a timer, which adds the key when it fires.
//
// Only a pop removes a key. A key whose pod is not in the cache is called "stale". When the adapter pops a stale key, it discards
// the key by ending the attempt at once, and pops again. The model does not see this, so it accepts any order for stale keys.
//
// Like package model, this model keeps a set of possible states for each key, and each observation removes those that do not match.
package keys
