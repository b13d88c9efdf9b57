package target

import v1 "k8s.io/api/core/v1"

// Updater is a queue that is told of changes to pods. It enables the update step and, for a queue of pods, the rule order/latest.
type Updater interface {
	// Update is called with the previous and the new version of a pod. The queue must add a pod that it does not know.
	Update(old, pod *v1.Pod) error
}

// Notifier is a queue that is told of cluster events. It enables the event step.
type Notifier interface {
	// Notify delivers a cluster event. The queue should wake the parked pods whose hints ask for it. A queue with no hints is
	// expected to wake every parked pod: if its handler selects pods, make it select all of the suite's pods.
	Notify(Event) error
}

// Activator is a queue that can be told to activate a pod.
// It enables the activate step and, with [Lister], the rule membership/activate.
type Activator interface {
	// Activate moves a pod that is parked or in backoff to active, unless a gate holds it back.
	Activate(pod *v1.Pod) error
}

// MassActivator is an [Activator] that can activate several pods in one call. It enables steps such as "activate a b".
type MassActivator interface {
	// ActivateAll must have the same effect as calling Activate for each pod.
	ActivateAll(pods []*v1.Pod) error
}

// PreChecker is a [Notifier] that accepts a filter with an event, like kube-scheduler's PreEnqueueCheck.
// It enables steps such as "event node except=a".
type PreChecker interface {
	// NotifyIf is like Notify, but must not wake a parked pod for which check returns false.
	NotifyIf(event Event, check func(*v1.Pod) bool) error
}

// Withdrawer is a queue whose items can stop being schedulable while their objects still exist, as when a Kueue workload is
// deactivated. It enables the withdraw step.
type Withdrawer interface {
	// Withdraw takes the pod out of the queue for good.
	// If the pod is in flight, the suite may still call [Attempt.Fail], and the queue must not take the pod back.
	Withdraw(pod *v1.Pod) error
}

// Nominator is a queue that can be told to nominate a pod to a node.
// Together with [NomineeLister], it enables the nominate step and "update a nominated=n1".
type Nominator interface {
	// Nominate reserves the node for the pod. An empty node clears the nomination.
	// The suite also calls it for pods that are already deleted or bound, and the queue must ignore those calls.
	Nominate(pod *v1.Pod, node string) error
}

// Grouper is a queue that schedules the pods with the same [GroupLabel] together. It must also be a [Lister].
// For a group, its Pop returns an [Attempt] with Members and End.
//
// It enables the steps add-group, delete-group and end-group, and the rules group/member and group/entry, in
// traces that have the feature gate GenericWorkload on.
type Grouper interface {
	// AddGroup is called when a PodGroup object is created. Its members may have been added before.
	AddGroup(name string, priority int32) error
	// DeleteGroup is called when a PodGroup object is deleted. Its members may still exist.
	DeleteGroup(name string) error
}

// Binder is a target that tracks a pod until it is bound. It must also be a [NomineeLister], and a [Lister] that lists assumed and
// bound pods. It enables the steps assume, bind and restart, and the rules binding/once, binding/published and binding/reserved.
//
// For a restart step the suite closes the queue, calls [Target.New] again, and adds every group and pod to the new queue.
// A [Scheduler] restarts itself instead.
type Binder interface {
	// Assume ends the pod's attempt with success on the node, and returns true. The binding then waits for a call of Bind.
	//
	// If exclusive is set, the pod needs the node to itself. So if another pod is assumed on the node, bound to it, or nominated to
	// it with the same or a higher priority, Assume fails the attempt as a rejection by the fit plugin and returns false.
	Assume(pod *v1.Pod, node string, exclusive bool) (bool, error)
	// Bind ends the binding of an assumed pod: with success if pod has a spec.nodeName, and otherwise with an error.
	Bind(pod *v1.Pod) error
}

// Scheduler is a [Binder] that watches an API server. Its Add, Update and Delete write to that server.
// When an attempt fails, the scheduler finds out for itself whether the pod still exists. It enables the steps lag and catch-up.
type Scheduler interface {
	// HoldWatch holds back all events of the pod watch, so that the informer falls behind the API server.
	HoldWatch()
	// ReleaseWatch delivers the held events in order, and ends the hold.
	ReleaseWatch()
	// Restart replaces the scheduler with a new one, whose watch is not held. It must release a blocked Pop.
	Restart() error
}

// Concurrent is a queue that is safe for concurrent use.
// In a run with --race or props.Concurrent, it enables concurrent steps, the close step and the rule race/outcome.
//
// conform run --race interleaves the calls at the queue's locks with no help from the adapter.
// Under plain go test, call [Config.Yield] from the queue's hooks to get more interleavings.
type Concurrent interface {
	// Peek reads the pools and gauges as a debugger or a metrics scrape would, so that the race detector sees those reads.
	// It is called while other calls run. Methods such as List and Pending are called only when the queue is at rest.
	Peek()
}
