package target

import (
	"time"

	v1 "k8s.io/api/core/v1"
)

// Finder is a [Lister] that can look up a queued pod, like kube-scheduler's GetPod.
// It enables the rules record/lookup, record/signature, record/history and record/flushed.
type Finder interface {
	// Find returns the queue's record for the pod's name, or nil if no pool holds such a pod.
	// After a step, it is called for each pod whose line in the listing changed.
	Find(pod *v1.Pod) *Record
}

// Record is what a queue keeps about a pod, like kube-scheduler's QueuedPodInfo.
type Record struct {
	// Generation is the Generation of the pod version in the record.
	Generation int64
	// Attempts is the number of times that the pod has been popped.
	Attempts int
	// FirstActive is when the pod first entered active, or zero if it never has.
	FirstActive time.Time
	// Flushed says whether the timeout woke the pod, like WasFlushedFromUnschedulable. Leave it nil if the queue does not track this.
	Flushed *bool
	// Signature is the stored result of [Config.Sign] for the pod. Leave it nil if the queue stores no signatures.
	Signature *string
}

// NomineeFinder is a [Finder] that can also look up a pod among the nominees of a node.
// With it, the rule record/lookup checks that the nominee is the latest version of the pod.
type NomineeFinder interface {
	// FindNominee returns the Generation of the pod version that the queue counts as nominated to the node.
	FindNominee(pod *v1.Pod, node string) (generation int64)
}

// Holder is a [Lister] that can report the sizes of its data structures.
// It enables the rule record/freed, which finds memory leaks.
type Holder interface {
	// Held returns the length of each map, slice or list that grows with pods, groups, nodes or events, under
	// names of the adapter's choice. gauges.Lengths computes this. The suite compares the lengths in a new queue
	// with the lengths after every pod and group is gone.
	Held() map[string]int
}
