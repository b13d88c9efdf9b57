package observation

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Internals holds a queue's summary, pod records and less common metrics. A field is nil if the queue cannot provide it.
type Internals struct {
	Summary *target.Summary
	// Pops is the suite's own count of the pops that have returned pods.
	Pops            int64
	Entries         map[trace.Place]float64
	IncomingEntries *Incoming
	// InSecondProfile holds the plugin gauges of the second scheduler profile alone.
	InSecondProfile *[contract.NumPlugins]float64
	// Lookups holds the queue's own record of each pod whose place or version has changed since the last such reading.
	Lookups []Lookup

	// The fields below are read only when no pod, group or attempt is left.

	// Calls is how many plugin calls the queue's metrics have counted. Answers is how many the fake plugins really answered.
	Calls, Answers map[target.Call]int
	// Held is the current length of each of the queue's collections. HeldWhenNew is the length before the first step.
	Held, HeldWhenNew map[string]int
}

// Lookup is what the queue returned when the suite looked up one pod.
type Lookup struct {
	Pod string
	// UID and Signature come from the latest version of the pod in the cluster, not from the queue.
	UID       types.UID
	Signature string
	// Record is nil if the queue did not find the pod.
	Record *target.Record
	// Nominee is the generation of the nominator's copy of the pod, or nil if that was not read.
	Nominee *int64
}
