package target

import (
	"time"

	v1 "k8s.io/api/core/v1"
)

// Finder is a [Lister] that can look a queued pod up.
type Finder interface {
	// Find returns the record of the pod of that name, or nil if that is in no pool.
	Find(pod *v1.Pod) *Record
}

// Record is what a queue keeps about a pod, for the scheduler's metrics and caches.
type Record struct {
	// Generation is that of the version which it holds.
	Generation int64
	// Attempts counts the pops that took the pod.
	Attempts int
	// FirstActive is when the pod first was active, or zero.
	FirstActive time.Time
	// Flushed says whether it was the timeout that woke the pod. It is nil if the queue does not keep that.
	Flushed *bool
	// Signature is what [Config.Sign] made of the pod. It is nil if the queue signs no pods.
	Signature *string
}

// NomineeFinder is a [Finder] that can say which version of a queued pod it counts on the node that the pod reserves.
type NomineeFinder interface {
	FindNominee(pod *v1.Pod, node string) (generation int64)
}

// Holder is a [Lister] whose memory can be checked for records that are never freed.
type Holder interface {
	// Held returns, by any name, the length of each collection that grows with pods, groups, nodes or events.
	Held() map[string]int
}
