package model

import (
	"cmp"
	"time"
)

// Traits are the honest ways in which a queue may differ from kube-scheduler's.
// The zero value describes kube-scheduler's.
type Traits struct {
	// NoGates says that the queue runs no PreEnqueue gates.
	NoGates bool
	// NoHints says that the queue ignores which plugins rejected a pod: every
	// cluster event wakes every parked pod, and any update of one may.
	NoHints bool
	// NoBackoff says that a woken pod, or one that erred, goes straight to active.
	NoBackoff bool
	// NoTimeout says that time alone never wakes a parked pod.
	NoTimeout bool
	// DeleteWakes says that deleting or withdrawing a pod counts as a node event for the others. A done does not.
	DeleteWakes bool
	// WholeSeconds says that the backoff settings can only be whole seconds.
	WholeSeconds bool
	// InFlightLimit is the most attempts that may be open at once. Zero is no limit.
	InFlightLimit int
	// ActiveCountsInFlight says that the gauge of the active pool includes the pods in flight.
	ActiveCountsInFlight bool
	// FailClearsNomination says that every failure clears the pod's nomination and its published node.
	FailClearsNomination bool
	// FailKeepsPublished says that a rejection leaves the pod's published node
	// alone, and reserves that node and no other. With NominatedNodeNameForExpectation
	// so do an error and a failed binding. It overrides FailClearsNomination in those cases.
	FailKeepsPublished bool
	// FailNominates says that the adapter makes the nomination that a failure asks for.
	FailNominates bool
	// FreedNodeWakes says that the queue raises trace.NodeFreed, for which the fit plugin then registers.
	// It counts only in traces of format 2.
	FreedNodeWakes bool
	// WholeGroups says that the members of a group share the outcome of its attempt, and end only with
	// that. A success assumes them all on trace.GroupNode. Groups and members all have priority 0.
	WholeGroups bool
	// GroupRejectionClears says that, with WholeGroups, a rejection clears the nomination and the published node of each member.
	GroupRejectionClears bool
	// MutablePriority says that an update may change a pod's priority, and that the queue then sorts it by the new one.
	MutablePriority bool
	// LateFailures says that the queue's caller looks a failed pod up and hands it back with no lock
	// around the two, as kube-scheduler does. An update or a delete of that pod may then run at once with its failure.
	LateFailures bool
	// PodEvents says that the queue can be told of trace.PodEvent, for which the affinity plugin then registers.
	PodEvents bool
	// Profiles says that the queue gives each pod the plugins of its spec.schedulerName.
	Profiles bool

	// Keys says that the queue holds keys and not pods, and so keeps another contract. It implies
	// NoGates and NoHints. The traits about nominations do not apply.
	Keys *KeyTraits
	// TieBreak orders pods of equal priority.
	TieBreak TieBreak
	// Compare replaces the order by priority and TieBreak. It returns a
	// negative number if a pops before b, and zero if either may pop first.
	Compare func(a, b Rank) int
}

// TieBreak says which of two pods of equal priority pops first.
type TieBreak uint8

// The tie-breaks.
const (
	// ByStamp prefers the pod whose add or last failure lies further back.
	ByStamp TieBreak = iota
	// ByCreation prefers the pod that was created first, however often it failed.
	ByCreation
	// AnyOrder accepts either.
	AnyOrder
)

// Rank is what a queue can sort a pod by. Times count from the queue's construction.
type Rank struct {
	Name     string
	Priority int32
	Created  time.Duration
	// Stamp is when the pod was added or last failed or, in a queue of keys, when its key became active.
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
