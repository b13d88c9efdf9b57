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
	// nodes are the nodes that the trace names.
	nodes []string

	internals internalsReader
	listing   observation.Listing
	// quietSince is when the last attempt ended, or zero while an attempt is open. unread is true if the gauge of in-flight events
	// has not been read since that attempt.
	quietSince time.Time
	unread     bool
	// adapterErr is set if the adapter returned something impossible, such as a listed pod with no place.
	adapterErr error
}

// reset discards what was observed of the old queue, after a restart.
func (o *observer) reset() {
	*o = observer{caller: o.caller, nodes: o.nodes, internals: o.internals}
	o.internals.listing = nil
}

// observe reads what is cheap enough for every step: the listing, the nominees and the gauges that count pods.
func (o *observer) observe() *observation.Observation {
	queue, seen := o.caller.Queue, &observation.Observation{Popping: o.caller.Popper.Running(), Woken: o.caller.TakeWoken()}
	seen.HoldsDeleted = o.caller.Cluster.MayHoldDeleted()
	if q, ok := queue.(target.Lister); ok {
		members := q.List()
		o.validateMembers(members)
		if seen.HoldsDeleted {
			members = slices.DeleteFunc(members, o.caller.Cluster.WasHandedBack)
		}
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
		o.validateReadings(seen.Pending)
	}
	if q, ok := queue.(target.PluginGauge); ok {
		for plugin := range trace.FakePlugins.All() {
			seen.Rejected[plugin] = q.Rejected(plugin.String())
		}
	}
	o.listing = seen.Listing
	return seen
}

// allNodes returns the trace's nodes. If the target schedules whole groups it adds [trace.GroupNode], on which groups are placed.
func (o *observer) allNodes() []string {
	if o.caller.Popper.WholeGroups() && !slices.Contains(o.nodes, trace.GroupNode) {
		o.nodes = append(slices.Clip(o.nodes), trace.GroupNode)
	}
	return o.nodes
}

func (o *observer) validateMembers(members []target.Member) {
	for _, m := range members {
		if !m.Place.Queued() && !m.Place.OnNode() {
			o.adapterErr = fmt.Errorf("the adapter's List gives %q the place %s; set Place to its pool, and leave out pods in flight", m.Name, m.Place)
		}
	}
}

func (o *observer) validateReadings(readings []target.Reading) {
	for _, r := range readings {
		if !r.Pool.Queued() {
			o.adapterErr = fmt.Errorf("the adapter's Pending gives a Reading for %s, which is not a pool; set Pool to one such as trace.Active, or leave the Reading out", r.Pool)
		}
	}
}

// inFlight returns the pods in flight. It asks the target if it can, and otherwise uses the attempts that the trace has open.
func (o *observer) inFlight() []string {
	if q, ok := o.caller.Queue.(target.InFlightLister); ok {
		return q.InFlight()
	}
	return o.caller.Popper.InFlight()
}

// observeAll is observe plus the expensive metrics and internals, each of which is read only if it may have changed.
func (o *observer) observeAll() *observation.Observation {
	earlier := o.listing
	seen := o.observe()
	entered := seen.Listing.Entered(earlier) != observation.Incoming{}
	seen.Internals = o.internals.read(seen, entered)
	if q, ok := o.caller.Queue.(target.IncomingCounter); ok && entered {
		active, backoff, parked := q.Incoming()
		seen.Incoming = &observation.Incoming{Active: active, Backoff: backoff, Parked: parked}
	}
	if q, ok := o.caller.Queue.(target.InFlightGauge); ok && o.inFlightGaugeDue() {
		events := q.InFlightEvents()
		seen.InFlightEvents = &events
	}
	return seen
}

// inFlightGaugeDue returns true once after each series of attempts, when no attempt has been open for [contract.RecordingDelay].
func (o *observer) inFlightGaugeDue() bool {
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
