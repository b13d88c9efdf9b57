// Package target defines what an adapter implements to put a queue under test.
//
// An adapter translates calls and reads state. It keeps no membership, timer
// or count of its own, since the suite would then be checking the adapter.
//
// [Queue] is all that is required. Each further interface in this package is a
// capability: implement those that the queue has, and the rules that need the
// others are skipped. No interface here will ever gain a method.
//
// Every trace runs on a fresh queue inside a testing/synctest bubble, so the
// time package is virtual. docs/adapters.md is the guide.
package target

import (
	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/clock"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Target describes a queue under test.
type Target struct {
	// New constructs an empty queue whose gauges read zero. It is called once for each trace.
	New func(Config) (Queue, error)
	// Traits declare how the queue differs from kube-scheduler's.
	Traits Traits
	// Features are the feature gates that the queue has. One that it lacks counts as off.
	Features map[trace.Feature]FeatureGate
	// Steps are those that the adapter, which is then a [Stepper], defines for itself.
	Steps []Step
	// System takes the place of New if the target is a whole scheduler, which no model describes.
	System *SystemSpec
}

// Traits are the honest ways in which a queue may differ from kube-scheduler's.
type Traits = model.Traits

// KeyTraits describe a queue that holds keys and not pods.
type KeyTraits = model.KeyTraits

// FeatureGate describes one feature gate of a target.
type FeatureGate struct {
	Default bool
	// Locked says that the gate cannot be changed from its default.
	Locked bool
}

// Config is what a queue is constructed from. It may gain fields.
type Config struct {
	Settings trace.Settings
	// Features has a value for each of the target's gates that the model knows or the user set.
	Features trace.Features
	// Scheduler is the KubeSchedulerConfiguration that the user gave, as JSON, or "".
	Scheduler string
	// Plugins are the cast, which the queue itself must run.
	Plugins []Plugin
	// Sign returns what tells a pod's version from those that could be placed differently.
	Sign func(pod *v1.Pod) string
	// SecondProfile is nil unless the target declares Profiles, and the trace gives it a pod.
	SecondProfile *Profile
	// Nodes are those that the trace names.
	Nodes []string
	// Lookup returns the latest version of a pod, or nil if it does not exist, and Pods lists those
	// that do, oldest first. They are an informer's cache, for a queue that holds keys: it has each
	// change before the queue is told, and any goroutine may read it. Do not change what they return.
	Lookup func(name string) *v1.Pod
	Pods   func() []*v1.Pod
	// Clock tells virtual time, and yields.
	Clock clock.WithTicker
	// Yield lets other goroutines run while steps run at once or, with SweptTimers, at
	// any time. Call it from whatever the queue calls out to, such as its logger.
	Yield func()
	// Publish tells the suite that the target wrote a pod's status.nominatedNodeName.
	Publish func(pod *v1.Pod, node string)
	// Wake tells the suite that the current call must leave a pod ready to pop, or backing
	// off, and not parked. It counts only after a [Step] that is not neutral, where no model
	// knows, and not while steps run at once. Decide from your objects, never from the queue.
	Wake func(pod string)
	// Log attaches a line to the finding of the current step, if there is one.
	Log func(line string)
}

// Queue is the least that a queue must do.
//
// Every pod passed to a queue is a new object that the queue may keep but not
// change. Its Generation rises with each version, and UIDs sort by creation.
type Queue interface {
	Add(pod *v1.Pod) error
	Delete(pod *v1.Pod) error
	// Pop starts an attempt. With nothing to pop it either blocks until there
	// is something or the queue closes, or returns nil at once. A closed queue
	// returns nil, and no error.
	Pop() (*Attempt, error)
	// Close releases a blocked Pop and ends all of the queue's goroutines. It is called once.
	Close()
}

// Attempt is what a pop returns: a pod, and the two ways to end its attempt.
type Attempt struct {
	// Pod is the version that the queue returned. Only its Name and Generation are read and, of a [Namespacer], its Namespace.
	Pod *v1.Pod
	// Fail hands the pod back. A member needs none if the target declares WholeGroups.
	Fail func(Failure) error
	// Done ends the attempt of a pod that is bound or was deleted. A bound
	// pod's Delete follows. It may be nil if the queue need not be told.
	Done func()

	// Members and End take the place of the fields above when a pod group is popped.
	// After a [Step] that is not neutral, a pop may return any pods this way; for those, End is not called.
	Members []*Attempt
	// End closes the group's attempt.
	End func(trace.Outcome) error
	// Groups holds the group and any below it, as the queue returned them. Only a [GroupUpdater] sets it.
	Groups []Group
}

// Failure is why an attempt failed.
type Failure struct {
	// Pod is the pod's latest version.
	Pod *v1.Pod
	// Plugins names those that rejected the pod. With none, the attempt erred.
	Plugins []string
	// Pending names those among Plugins whose wake skips backoff.
	Pending []string
	// Nomination is to be made once the pod is back in the queue. It is nil unless the target declares FailNominates.
	Nomination *Nomination
}

// Nomination says which node a failed pod is to reserve.
type Nomination struct {
	// Published asks for the one in the pod's status. Otherwise it is Node, or with "" none.
	Published bool
	Node      string
}
