package target

import v1 "k8s.io/api/core/v1"

// Relister is a [Scheduler] whose held watch can break, so that its informer must list all pods again. It enables the relist step.
type Relister interface {
	// Relist ends [Scheduler.HoldWatch] and drops the held events. The scheduler sees only the latest version of each pod.
	Relist() error
}

// Staller is a [Scheduler] whose writes to a pod's status can be delayed on their way to the API server.
// It enables the steps stall and land, and the rule binding/condition.
type Staller interface {
	// Stall ends the pod's binding with an error, and holds back the status write that reports the failure.
	Stall(pod *v1.Pod) error
	// Land lets the held status write of the named pod reach the API server. A restart drops held writes.
	Land(name string)
	// Unscheduled returns the names of the bound pods whose PodScheduled condition is not true. It is called after every step.
	Unscheduled() []string
}
