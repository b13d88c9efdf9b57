package run

import (
	"fmt"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// observer reads a queue that is at rest.
type observer struct {
	caller *ops.Caller
	// nodes are those of the trace.
	nodes []string

	accountant accountant
	listing    observation.Listing
	// quietSince is when the last attempt ended, or zero while one is open.
	// Unread says that the gauge of in-flight events has not been read since.
	quietSince time.Time
	unread     bool
	// misreading says what the adapter has shown that no queue could hold.
	misreading error
}

// forget starts afresh, for a new queue.
func (o *observer) forget() {
	*o = observer{caller: o.caller, nodes: o.nodes, accountant: o.accountant}
	o.accountant.listing = nil
}

// observe reads the pools, the nodes and the gauges that count pods.
func (o *observer) observe() *observation.Observation {
	queue, seen := o.caller.Queue, &observation.Observation{Popping: o.caller.Popper.Running(), Woken: o.caller.TakeWoken()}
	if q, ok := queue.(target.Lister); ok {
		members := q.List()
		o.vetMembers(members)
		seen.Listing = observation.NewListing(members, o.inFlight())
	}
	if q, ok := queue.(target.NomineeLister); ok {
		for _, node := range o.allNodes() {
			for _, pod := range q.Nominees(node) {
				seen.Nominees = append(seen.Nominees, observation.Nominee{Pod: pod, Node: node})
			}
		}
		seen.Nominees, seen.NominatedNowhere = observation.SortNominees(seen.Nominees), q.Nominees("")
	}
	if q, ok := queue.(target.Shelver); ok {
		for pod := range o.caller.Cluster.Live {
			if q.Shelved(pod.Name) {
				seen.Shelved = append(seen.Shelved, pod.Name)
			}
		}
	}
	if _, ok := queue.(target.Binder); ok {
		seen.Published = observation.SortNominees(o.caller.Cluster.Published())
	}
	if q, ok := queue.(target.Staller); ok {
		seen.Unscheduled = q.Unscheduled()
	}
	if q, ok := queue.(target.PendingGauge); ok {
		seen.Pending = q.Pending()
		seen.Labels, _ = queue.(target.Labeller)
		o.vetReadings(seen.Pending)
	}
	if q, ok := queue.(target.PluginGauge); ok {
		for plugin := range trace.FakePlugins.All() {
			seen.Rejected[plugin] = q.Rejected(plugin.String())
		}
	}
	o.listing = seen.Listing
	return seen
}

// allNodes adds the node that a whole group is placed on, which the trace need not name.
func (o *observer) allNodes() []string {
	if o.caller.Popper.WholeGroups() && !slices.Contains(o.nodes, trace.GroupNode) {
		o.nodes = append(slices.Clip(o.nodes), trace.GroupNode)
	}
	return o.nodes
}

func (o *observer) vetMembers(members []target.Member) {
	for _, m := range members {
		if !m.Place.Queued() && !m.Place.OnNode() {
			o.misreading = fmt.Errorf("the adapter's List gives %q the place %s; set Place to its pool, and leave out pods in flight", m.Name, m.Place)
		}
	}
}

func (o *observer) vetReadings(readings []target.Reading) {
	for _, r := range readings {
		if !r.Pool.Queued() {
			o.misreading = fmt.Errorf("the adapter's Pending gives a Reading for %s, which is no pool; set Pool to one such as trace.Active, or leave the Reading out", r.Pool)
		}
	}
}

// inFlight names the pods in flight: as the target lists them or, if it does not, as the trace left them.
func (o *observer) inFlight() []string {
	if q, ok := o.caller.Queue.(target.InFlightLister); ok {
		return q.InFlight()
	}
	return o.caller.Popper.InFlight()
}

// observeAll also reads the dear metrics, if they have something to say.
func (o *observer) observeAll() *observation.Observation {
	earlier := o.listing
	seen := o.observe()
	entered := seen.Listing.Entered(earlier) != observation.Incoming{}
	seen.Internals = o.accountant.read(seen, entered)
	if q, ok := o.caller.Queue.(target.IncomingCounter); ok && entered {
		active, backoff, parked := q.Incoming()
		seen.Incoming = &observation.Incoming{Active: active, Backoff: backoff, Parked: parked}
	}
	if q, ok := o.caller.Queue.(target.InFlightGauge); ok && o.cameToRest() {
		events := q.InFlightEvents()
		seen.InFlightEvents = &events
	}
	return seen
}

// cameToRest reports, once after each spell of attempts, that none has been open for the recording delay.
func (o *observer) cameToRest() bool {
	switch {
	case o.caller.Popper.Busy():
		o.quietSince, o.unread = time.Time{}, true
	case o.quietSince.IsZero():
		o.quietSince = time.Now()
	case o.unread && time.Since(o.quietSince) >= contract.RecordingDelay:
		o.unread = false
		return true
	}
	return false
}
