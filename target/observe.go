package target

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Lister is a queue that can list the pods in its pools. Without it, the suite can check only pops and gauges.
//
// It enables the rule membership/one-place and, where the traits allow them, membership/gates,
// membership/wake, timing/backoff and timing/timeout.
type Lister interface {
	// List is called after every step. It returns the pods of every pool, in any order, and leaves out pods in flight.
	// It must not remove duplicates: a pod that the queue holds twice is listed twice.
	List() []Member
}

// Member is one pod in the result of [Lister.List]. It need not be a member of a pod group.
type Member struct {
	Name string
	// Place is the pod's pool. A [Binder] also lists pods as trace.Assumed and trace.Bound.
	Place trace.Place
	// Gate names the plugin that holds back a gated pod. It is optional.
	Gate string
	// Node is the node of an assumed or bound pod.
	Node string
	// Generation is the Generation of the pod version that the queue holds. It is optional.
	// With it, an update that is lost in a race is found at once, and not only at the next pop.
	Generation int64
}

// InFlightLister is a [Lister] that can also list the pods in flight.
// It enables the rule membership/in-flight, which finds attempts that the queue leaks or forgets.
type InFlightLister interface {
	// InFlight is called after every step. It returns the pod's name for each open attempt.
	InFlight() []string
}

// NomineeLister is a queue that reserves the node in a pod's status.nominatedNodeName.
// It enables "add a nominated=n1" and the rule nomination/reserved.
type NomineeLister interface {
	// Nominees returns the names of the pods that are nominated to a node. After every step, it is called for each node of the trace.
	// It is also called with "", to find a cleared nomination that the queue stored under an empty node name.
	Nominees(node string) []string
}

// PendingGauge is a queue with a gauge like scheduler_pending_pods. It enables the rule gauge/pending.
type PendingGauge interface {
	// Pending is called after every step. It returns the current values of the real metric, which package gauges can read.
	// A pool that has no reading is not checked.
	Pending() []Reading
}

// Reading is the value of one series of a [PendingGauge].
type Reading struct {
	// Series names the gauge, if several gauges count the same pool. Each is checked by itself. It may be empty.
	Series string
	// Pool is the pool whose pods the series counts.
	Pool  trace.Place
	Value float64
	// Label holds the other labels of the series, if it has any, as in "priority=5".
	// No such reading may be negative, and the readings with the same Series and Pool must add up to the number of pods in the pool.
	Label string
}

// Labeller is a [PendingGauge] that can say which pods each [Reading.Label] counts.
// With it, the rule gauge/pending checks every labelled series, and not only their sum.
type Labeller interface {
	// Counts reports whether the series may count the pod. Only pod.Name and pod.Priority are set. For example:
	//
	//	return series.Label == fmt.Sprint("priority=", pod.Priority)
	Counts(series Reading, pod model.Rank) bool
}

// PluginGauge is a queue with a gauge like scheduler_unschedulable_pods. It enables the rule gauge/plugin.
type PluginGauge interface {
	// Rejected returns the gauge for one plugin. After every step, it is called for each fake plugin.
	Rejected(plugin string) float64
}

// IncomingCounter is a [Lister] with a counter like scheduler_queue_incoming_pods_total. It enables the rule gauge/incoming.
type IncomingCounter interface {
	// Incoming returns the counter for each pool, summed over events. parked is the sum for unschedulable and gated.
	// It is called after a step in which a pod entered a pool.
	Incoming() (active, backoff, parked float64)
}

// InFlightGauge is a queue with a gauge like scheduler_inflight_events. It enables the rule gauge/in-flight.
type InFlightGauge interface {
	// InFlightEvents returns the gauge, summed over events.
	// The gauge may be updated late, so the suite reads it only when no attempt has been open for two seconds.
	InFlightEvents() float64
}
