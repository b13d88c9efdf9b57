package target

import v1 "k8s.io/api/core/v1"

// Relister is a [Scheduler] whose held watch can break.
type Relister interface {
	// Relist ends the hold without delivering its writes. The scheduler gets a fresh list of the pods instead.
	Relist() error
}

// Staller is a [Scheduler] whose writes to a pod's status can be held back on their way to the API server.
type Staller interface {
	// Stall ends a pod's binding with an error, and holds back the write that reports it.
	Stall(pod *v1.Pod) error
	// Land lets the held write to the pod of that name through. A restart drops it.
	Land(name string)
	// Unscheduled names the bound pods whose PodScheduled condition is not true.
	Unscheduled() []string
}
