package model

import (
	"cmp"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Traits declares how a correct queue differs from kube-scheduler's. The zero value describes kube-scheduler's policy.
// Some traits change what the model expects, and others enable more steps.
// A trait means the same for a queue of pods and a queue of keys, except for NoParking, DeleteWakes, and the traits about
// gates, hints, nominations or groups, which a queue of keys ignores.
// Declare only what the queue is meant to do: a trait that is declared to silence a finding accepts the bug too.
type Traits struct {
	// NoGates says that the queue runs no PreEnqueue plugins. Traces then close no gates.
	NoGates bool
	// NoHints says that the queue ignores which plugins rejected a pod.
	// Every cluster event must then wake every parked pod, and any update of a parked pod may wake that pod.
	NoHints bool
	// NoBackoff says that a woken pod, or a pod whose attempt failed with an error, goes straight to active.
	NoBackoff bool
	// NoTimeout says that a parked pod stays parked until an event wakes it, however long that takes.
	NoTimeout bool
	// ErrorsPark says that an error parks the pod, as a rejection does. Every cluster event then wakes that pod.
	ErrorsPark bool
	// NoParking says that a rejection backs the pod off, as an error does. Only a gate can then park a pod.
	NoParking bool
	// NoPending says that the queue does not know the status Pending. Traces then have no step such as "fail a pending=fit".
	NoPending bool
	// FailsDeleted says that the caller hands a pod back even if the pod was deleted during its attempt. The suite then calls Fail,
	// and not Done. The queue may drop that pod at once, or the adapter's Pop may skip it, but a new pod of the same name must not
	// be lost. Set target.Member.Generation, so that the suite can tell the two apart. No metric is checked after such a call.
	FailsDeleted bool
	// DeleteWakes says that a delete or withdraw step counts as a node event for all other pods. A done step does not.
	DeleteWakes bool
	// WholeSeconds says that the queue accepts only whole seconds as its initial and maximum backoff.
	WholeSeconds bool
	// InFlightLimit is the maximum number of attempts that the suite may have open at once. Zero means no limit.
	InFlightLimit int
	// ActiveCountsInFlight says that the pending gauge of the active pool also counts the pods in flight.
	ActiveCountsInFlight bool
	// FailClearsNomination says that every failed attempt clears the pod's nominated node and its status.nominatedNodeName.
	FailClearsNomination bool
	// FailKeepsPublished says that a rejection leaves status.nominatedNodeName unchanged, and resets the pod's nominated node
	// to that value. With the feature gate NominatedNodeNameForExpectation, errors and failed bindings do the same. Where
	// this trait applies, it overrides FailClearsNomination.
	FailKeepsPublished bool
	// FailNominates says that the adapter makes the nomination in target.Failure.Nomination.
	// It enables steps such as "fail a fit nominate".
	FailNominates bool
	// FreedNodeWakes says that the queue raises the event trace.NodeFreed when a pod leaves a node or stops being nominated to it.
	// The fit plugin then registers for that event. The trait is ignored in traces of format 1.
	FreedNodeWakes bool
	// WholeGroups says that the members of a group do not end their attempts one by one: the end-group step ends them
	// all with the same outcome. On success they are all assumed on trace.GroupNode. Traces then give every group and
	// member priority 0, and a run with --race uses no groups.
	WholeGroups bool
	// GroupsEndInOneCall says that the queue takes a group back in one call. The end-group step then calls Fail or Done for every
	// member, and then End, with nothing in between. So the adapter can collect the failures, and make its one call in End.
	// All members have the group's outcome. Traces are limited as for WholeGroups, which is for a whole scheduler.
	GroupsEndInOneCall bool
	// GroupRejectionClears says that rejecting a group clears the nominated node and status.nominatedNodeName of each member.
	// It applies only with WholeGroups.
	GroupRejectionClears bool
	// MutablePriority says that an update may change a pod's priority, and that the queue then sorts by the new priority.
	// It enables "update a priority=N". Some traces then use about 70 priorities, to exceed any limit on their number.
	MutablePriority bool
	// LateFailures says that the failure handler looks up a failed pod and requeues it without holding a lock across both calls, as
	// kube-scheduler does. It lets an update or delete of a pod run concurrently with the failure of the same pod.
	LateFailures bool
	// PodEvents says that the adapter accepts the event trace.PodEvent, which means that a pod was assigned to a node.
	// The affinity plugin then registers for that event. It enables the step "event pod".
	PodEvents bool
	// Profiles says that the queue runs, for each pod, the plugins of the profile in its spec.schedulerName.
	// It enables "add a second-profile".
	Profiles bool

	// Keys, if not nil, says that the target is a queue of keys, which is checked against the contract in docs/keys.md.
	// It implies NoGates and NoHints. The traits about nominations do not apply.
	Keys *KeyTraits
	// TieBreak says how the queue orders pods of equal priority.
	TieBreak TieBreak
	// Compare, if set, is the queue's sort order, instead of priority and TieBreak. It returns a negative number if a pops before b,
	// a positive number if b pops first, and zero if either may. For a queue that pops the newest pod first:
	//
	//	Compare: func(a, b model.Rank) int { return cmp.Compare(b.Stamp, a.Stamp) }
	Compare func(a, b Rank) int
	// Backoff, if set, is the length of a backoff, instead of a doubling from the initial backoff up to the maximum.
	// For a queue that counts every attempt, and that does not cap the first backoff:
	//
	//	Backoff: func(f model.Failures, s trace.Settings) time.Duration {
	//		return model.Doubled(s.InitialBackoff, f.Attempts, max(s.MaxBackoff, s.InitialBackoff))
	//	}
	Backoff func(Failures, trace.Settings) time.Duration
}

// Failures counts the failed attempts of a pod, including the attempt that has just failed.
type Failures struct {
	// Counted is the number that a backoff doubles with by default: the errors in a row after an error, and otherwise all rejections.
	Counted int
	// Attempts counts both errors and rejections. In a queue of keys it equals Counted, which docs/keys.md defines.
	Attempts int
}

// Doubled returns initial × 2^(failures−1), or limit if that is less.
func Doubled(initial time.Duration, failures int, limit time.Duration) time.Duration {
	for ; failures > 1 && 0 < initial && initial < limit; failures-- {
		initial *= 2
	}
	return min(initial, limit)
}

// EndsGroupsWhole reports whether only the end-group step can end the attempt of a group's member.
func (t *Traits) EndsGroupsWhole() bool { return t.WholeGroups || t.GroupsEndInOneCall }

// TieBreak says which of two pods of equal priority pops first.
type TieBreak uint8

// The values of TieBreak.
const (
	// ByStamp pops the pod with the older timestamp first, as kube-scheduler does. See [Rank.Stamp].
	ByStamp TieBreak = iota
	// ByCreation pops the pod that was created first, however often it has failed.
	ByCreation
	// AnyOrder accepts either pod.
	AnyOrder
)

// Rank holds the properties of a pod that a queue can sort by. Times are measured from the construction of the queue.
type Rank struct {
	Name     string
	Priority int32
	Created  time.Duration
	// Stamp is the pod's timestamp: when it was added or last failed. In a queue of keys, it is when the key became active.
	Stamp time.Duration
}

func (t *Traits) compare(a, b Rank) int {
	switch {
	case t.Compare != nil:
		return t.Compare(a, b)
	case a.Priority != b.Priority:
		return cmp.Compare(b.Priority, a.Priority)
	case t.TieBreak == ByStamp:
		return cmp.Compare(a.Stamp, b.Stamp)
	case t.TieBreak == ByCreation:
		return cmp.Compare(a.Created, b.Created)
	default:
		return 0
	}
}
