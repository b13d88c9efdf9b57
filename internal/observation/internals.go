package observation

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Internals is what a queue says of itself besides its listing and its gauges of pods. What it cannot say is nil.
type Internals struct {
	Summary *target.Summary
	// Pops counts those that have returned pods to the suite.
	Pops            int64
	Entries         map[trace.Place]float64
	IncomingEntries *Incoming
	// InSecondProfile is that profile's part of the plugin gauge.
	InSecondProfile *[contract.NumPlugins]float64
	// Lookups holds one for each pod whose entry in the listing has changed.
	Lookups []Lookup

	// The rest is read only when no pod, group or attempt is left.

	// Calls are those that the queue has counted, and Answers those that the cast has.
	Calls, Answers map[target.Call]int
	// Held is what the queue holds now, and HeldWhenNew what it did before the first step.
	Held, HeldWhenNew map[string]int
}

// Lookup is the queue's answer about one pod.
type Lookup struct {
	Pod string
	// UID and Signature are those of the latest version in the cluster.
	UID       types.UID
	Signature string
	// Record is nil if the queue has none.
	Record *target.Record
	// Nominee is the generation that the queue counts on the pod's nominated node, or nil.
	Nominee *int64
}
