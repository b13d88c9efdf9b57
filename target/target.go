// Package target defines the interfaces that an adapter implements to connect a queue to the suite.
//
// The suite plays the cluster and the scheduler. It calls Add, Update and Delete as an informer calls its handlers, and Pop as a
// worker does. After each step of a trace it waits until all of the queue's goroutines are blocked, reads what the adapter can
// show, and compares that with a model. docs/adapters.md is the guide, and docs/rules.md describes the rules that are named here.
//
// # Writing an adapter
//
//   - Describe the queue with a [Target], whose New function returns a [Queue].
//   - Only translate calls and read state. List pods from the queue's own structures, and read each gauge from the real metric. A
//     list, a timer or a count that the adapter keeps would test only the adapter.
//   - Call the queue's real event handlers and failure handler if you can. Logic that the adapter repeats is not tested.
//   - Each trace runs in its own testing/synctest bubble, so the time package is virtual. Create channels, timers and goroutines in
//     New, not at package level, and do no real I/O.
//
// # Capabilities
//
// Only [Queue] is required. Each optional interface is a capability, which enables more steps or rules. The suite finds them by
// type assertion on the value that New returns. A report names each rule that was not checked, and the interface that it needs.
//
//   - Changing pods: [Updater], [Withdrawer], [Namespacer].
//   - Waking pods: [Notifier], [PreChecker], [Activator], [MassActivator].
//   - Listing pods: [Lister], [InFlightLister], [Summarizer]. Lister adds the most checks, so implement it first.
//   - Metrics: [PendingGauge], [Labeller], [PluginGauge], [ProfileGauge], [IncomingCounter], [InFlightGauge], [EntryGauge],
//     [CallCounter].
//   - Records and memory: [Finder], [NomineeFinder], [Holder].
//   - Nominations and binding: [NomineeLister], [Nominator], [Binder].
//   - An API server watch: [Scheduler], [Relister], [Staller].
//   - Pod groups: [Grouper], [GroupUpdater], [Composer].
//   - Concurrent calls: [Concurrent].
//   - Custom steps: [Stepper], [Shelver].
//
// Some interfaces require others, as Grouper requires Lister. The suite refuses an adapter that lacks a required interface. It also
// refuses an adapter that nearly implements an interface: with a wrong signature, with a pointer receiver when New returns a value,
// or with only some of the methods. Methods promoted from an embedded queue are exempt. No interface here will ever gain a method.
//
// An adapter that declares Traits.Keys cannot be a Withdrawer, Namespacer, PreChecker, MassActivator, PluginGauge, EntryGauge,
// CallCounter or Finder, and cannot nominate, bind or group pods.
//
// A target that no model describes, such as a scheduler with its real plugins, implements [System] instead of Queue.
package target

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Target describes the code under test. Pass it to props.Check or fuzz.Run.
type Target struct {
	// New returns the adapter of a new, empty queue. It is called at the start of each trace, inside the trace's bubble, and again
	// for a restart step (see [Binder]). It must reset process-wide metrics to zero, and start the queue's goroutines.
	New func(Config) (Queue, error)
	// Traits declares how the queue differs on purpose from kube-scheduler's.
	Traits Traits
	// Features lists the queue's feature gates. A feature gate that is not listed counts as off.
	// For example, a queue that always pops from backoff declares trace.PopFromBackoff: {Default: true, Locked: true}.
	Features map[trace.Feature]FeatureGate
	// Steps defines custom steps. If there are any, the adapter must be a [Stepper].
	Steps []Step
	// System is set instead of New if the target is a whole system. Such a target also needs Steps.
	System *SystemSpec
}

// Traits declares how a correct queue differs from kube-scheduler's. See [model.Traits] for the fields.
type Traits = model.Traits

// KeyTraits describes a queue of keys, such as a controller's work queue. See [model.KeyTraits] for the fields.
type KeyTraits = model.KeyTraits

// FeatureGate describes one feature gate of a target.
type FeatureGate struct {
	// Default is the value that the feature gate has unless the run or the trace sets it.
	Default bool
	// Locked says that the feature gate cannot be changed from its default.
	Locked bool
}

// Config is what the suite passes to [Target.New]. An adapter uses the fields that its queue needs. Later releases may add fields.
type Config struct {
	// Settings holds the initial backoff, the maximum backoff and the timeout. They vary from trace to trace, so pass them to the
	// queue. If the queue has a value built in, fix the setting with an option such as props.Set("max-backoff", "10s").
	Settings trace.Settings
	// Features says whether each feature gate is on in this trace.
	// It has the target's feature gates that are among trace.KnownFeatures, and any others that the user set.
	Features trace.Features
	// Scheduler is the KubeSchedulerConfiguration from the --config flag, as JSON, or "". It is for a [System].
	Scheduler string
	// Plugins are the fake plugins of the default profile. A queue that has gates or hints must run these as its plugins.
	Plugins []Plugin
	// Sign returns a pod's signature in the default profile. A scheduler uses signatures to find pods that can be placed alike.
	// Give it to a queue that stores a signature with each pod: see [Record.Signature].
	Sign func(pod *v1.Pod) string
	// SecondProfile holds the fake plugins of a second scheduler profile. It is nil unless the target declares the trait Profiles and
	// the trace adds a pod to that profile. [Config.Profiles] lists all profiles.
	SecondProfile *Profile
	// Nodes lists the names of the nodes that the trace mentions.
	Nodes []string
	// Lookup and Pods stand in for an informer's cache, for a queue of keys. Lookup returns the latest version of a pod, or nil if
	// the pod does not exist. Pods lists all pods, oldest first. Any goroutine may call them, and must not change the results. The
	// cache has each change before the queue is told, so the suite cannot find a bug that needs a stale cache.
	Lookup func(name string) *v1.Pod
	Pods   func() []*v1.Pod
	// Clock tells virtual time. Reading it also calls Yield, so give it to a queue that accepts a clock.
	Clock clock.WithTicker
	// Yield lets other goroutines run, so that concurrent steps interleave in more ways. Call it from the queue's logger or other
	// hooks. It does nothing outside concurrent steps, unless the target declares KeyTraits.SweptTimers.
	// A [System] calls it for another reason: to show that a long step is not a hang.
	Yield func()
	// Publish tells the suite that the target wrote a pod's status.nominatedNodeName. An empty node clears the field.
	// The rule binding/published checks these writes.
	Publish func(pod *v1.Pod, node string)
	// Wake tells the suite that the current call must leave the named pod in active or backoff. If the pod stays parked, the suite
	// reports membership/wake:missed. Decide from the adapter's API objects, never from what the queue holds.
	//
	// Wake is for traces with a custom [Step] that is not Neutral, where no model knows which pods should wake.
	// It is ignored in other traces, during concurrent steps, and with --invariants.
	Wake func(pod string)
	// Log records a line of text. If the current step breaks a rule, the finding shows each distinct line.
	Log func(line string)
}

// Queue is the interface that every adapter of a queue must implement.
//
// The suite's pods stand for whatever the queue schedules.
// Each has a name, a UID, a Spec.Priority, a creation time, and a Generation that rises with each version.
// UIDs sort in order of creation. The queue may keep the pods that it is given, but must not change them (rule object/unchanged).
//
// Here and in the optional interfaces, the suite makes only calls that a scheduler could make.
// So an error from a method is a violation of the rule crash/error.
type Queue interface {
	// Add is called when a pod is created.
	Add(pod *v1.Pod) error
	// Delete is called when a pod is deleted, which may happen during its attempt, and after [Attempt.Done] for a bound pod.
	Delete(pod *v1.Pod) error
	// Pop starts an attempt. If there is nothing to pop, it may either block until there is, or return nil, nil at once.
	// Once the queue is closed it returns nil, nil. The suite runs only one Pop at a time.
	Pop() (*Attempt, error)
	// Close must release a blocked Pop and end all of the queue's goroutines. It is called once.
	Close()
}

// Attempt is the result of a pop: the pod, and the functions that end its attempt. The suite calls at most one of Fail and Done.
type Attempt struct {
	// Pod is the version that the queue returned. The suite reads only its Name, its Generation and, for a [Namespacer], its
	// Namespace. A queue of other objects can return a pod with only those fields set.
	Pod *v1.Pod
	// Fail hands the pod back after a failed attempt. It must do all that the real caller does then, including any call of the
	// queue's own Done. It may be nil for a group member if the target declares the trait WholeGroups.
	Fail func(Failure) error
	// Done ends the attempt without handing the pod back. Either the pod was bound, and a call of Delete follows, or the pod was
	// deleted during the attempt. Leave Done nil if the queue does not need to be told.
	Done func()

	// Members is set instead of Pod, Fail and Done when a pod group is popped. It has one Attempt for each member.
	// After a custom [Step] that is not Neutral, a pop may also return unrelated pods in Members, and End is then not called.
	Members []*Attempt
	// End ends the attempt of a pod group. It must be set together with Members, even where it is not called.
	End func(trace.Outcome) error
	// Groups holds the popped group and all groups below it, in the versions that the queue returned. Only a [GroupUpdater] sets it.
	Groups []Group
}

// Failure describes a failed attempt, for [Attempt.Fail].
type Failure struct {
	// Pod is the pod's latest version.
	Pod *v1.Pod
	// Plugins names the plugins that rejected the pod. If it is empty, the attempt failed with an error.
	Plugins []string
	// Pending names the plugins, among Plugins, that returned the status Pending. When their hints wake the pod, it skips backoff.
	Pending []string
	// Nomination, if not nil, is a nomination that the adapter must make after it has put the pod back in the queue.
	// It is always nil unless the target declares the trait FailNominates.
	Nomination *Nomination
}

// Nomination says which node to nominate a failed pod to.
type Nomination struct {
	// Published says to nominate the pod to the node in its status.nominatedNodeName, and to ignore Node.
	Published bool
	// Node is the node to nominate the pod to. An empty string clears the nomination.
	Node string
}
