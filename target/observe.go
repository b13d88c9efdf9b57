package target

import (
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Lister is a queue that can list the pods in its pools.
type Lister interface {
	// List returns a Member for each time that a pod stands in a pool, so that
	// a duplicate shows. It leaves out pods in flight.
	List() []Member
}

// Member is a pod in a place.
type Member struct {
	Name  string
	Place trace.Place
	// Gate is the plugin that holds a gated pod, if the queue can tell.
	Gate string
	// Node is the node of an assumed or bound pod.
	Node string
	// Generation is that of the version which the queue holds, if it can tell.
	Generation int64
}

// InFlightLister is a [Lister] that can also name the pod of each open attempt.
type InFlightLister interface {
	InFlight() []string
}

// NomineeLister is a queue that honours status.nominatedNodeName, and can name the pods nominated to a node.
type NomineeLister interface {
	Nominees(node string) []string
}

// PendingGauge is a queue with a gauge like scheduler_pending_pods.
// Like every gauge, it is read from the queue's real metrics.
type PendingGauge interface {
	Pending() []Reading
}

// Reading is the value of a pending gauge for one pool.
type Reading struct {
	// Series tells gauges apart where a queue has several. It may be empty.
	Series string
	Pool   trace.Place
	Value  float64
	// Label holds the further labels of a gauge that has some, as in "priority=5". None of the
	// readings of one Series and Pool may then be negative, and together they must count the pool.
	Label string
}

// Labeller is a [PendingGauge] that can say which pods belong under a [Reading.Label], so that each series is checked.
type Labeller interface {
	// Counts reports whether a series may count a pod. Of the rank, only Name and Priority are set.
	Counts(series Reading, pod model.Rank) bool
}

// PluginGauge is a queue with a gauge like scheduler_unschedulable_pods.
type PluginGauge interface {
	Rejected(plugin string) float64
}

// IncomingCounter is a [Lister] with a counter like scheduler_queue_incoming_pods_total.
type IncomingCounter interface {
	// Incoming returns the counter for each pool, summed over events. Parked is for unschedulable and gated together.
	Incoming() (active, backoff, parked float64)
}

// InFlightGauge is a queue with a gauge like scheduler_inflight_events.
type InFlightGauge interface {
	// InFlightEvents returns the gauge, summed over events. It may lag by two seconds.
	InFlightEvents() float64
}
