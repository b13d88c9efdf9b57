package target

import v1 "k8s.io/api/core/v1"

// Updater is a queue that is told of changes to a pod. An update of a pod that it does not know is an add.
type Updater interface {
	Update(old, pod *v1.Pod) error
}

// Notifier is a queue that is told of cluster events.
type Notifier interface {
	Notify(Event) error
}

// Activator is a queue that can be told to make a pod active.
type Activator interface {
	Activate(pod *v1.Pod) error
}

// MassActivator is an [Activator] that can be given several pods in one call.
type MassActivator interface {
	ActivateAll(pods []*v1.Pod) error
}

// PreChecker is a [Notifier] that can keep an event from the parked pods which fail a check.
type PreChecker interface {
	NotifyIf(event Event, check func(*v1.Pod) bool) error
}

// Withdrawer is a queue of items that can stop being schedulable while their
// object stays. The Fail of a withdrawn item's open attempt is still called.
type Withdrawer interface {
	Withdraw(pod *v1.Pod) error
}

// Nominator is a queue that can be told to reserve a node for a pod, or with "" to release it.
type Nominator interface {
	Nominate(pod *v1.Pod, node string) error
}

// Grouper is a queue that schedules the pods with the same [GroupLabel]
// together. It must also be a [Lister].
type Grouper interface {
	AddGroup(name string, priority int32) error
	DeleteGroup(name string) error
}

// Binder is a target that follows a pod until it is bound. It must also be a
// [Lister] that lists assumed and bound pods, and a [NomineeLister]. On a
// restart the suite closes it, constructs another and adds every pod again,
// unless it is a [Scheduler].
type Binder interface {
	// Assume ends a pod's attempt with success on a node, and leaves its binding
	// waiting. If exclusive is set and the node holds an assumed or bound pod, or
	// a nominee of no lower priority, it instead fails the attempt with the fit
	// plugin and returns false.
	Assume(pod *v1.Pod, node string, exclusive bool) (bool, error)
	// Bind ends the binding: with success if the pod has a spec.nodeName, else with an error.
	Bind(pod *v1.Pod) error
}

// Scheduler is a [Binder] that watches an API server, so that Add, Update and
// Delete are writes to that server. It finds out for itself whether the pod of
// a failed attempt still exists.
type Scheduler interface {
	// HoldWatch delays every write to a pod until ReleaseWatch delivers them, in order.
	HoldWatch()
	ReleaseWatch()
	// Restart replaces the scheduler with a new one, whose watch is not held. It releases a blocked Pop.
	Restart() error
}

// Concurrent is a queue whose methods may be called at once.
type Concurrent interface {
	// Peek reads the pools and gauges as a debugger or a scrape would, while
	// other calls run. The methods that list and read are never called then.
	Peek()
}
