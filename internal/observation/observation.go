// Package observation defines the data that is read from a target. Package run fills it in, and package check checks it.
package observation

import (
	"cmp"
	"slices"
	"sort"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Observation is the state of a target at rest. A field is empty if the target lacks the capability to provide it.
type Observation struct {
	Listing Listing
	// Nominees are the pods that the queue reserves a node for.
	Nominees Nominees
	// NominatedNowhere are the pods that the nominator has stored under the empty node name.
	NominatedNowhere []string
	// Published are the unbound pods that have a status.nominatedNodeName.
	Published Nominees
	// Unscheduled are the bound pods whose PodScheduled condition is not true.
	Unscheduled []string
	// Shelved are the pods that custom steps have left with no queue to wait in.
	Shelved []string
	// Woken are the pods that must not be parked after the last step, as the adapter has said with Config.Wake.
	Woken []string
	// Popping is true while a call of Pop is blocked.
	Popping bool
	// HoldsDeleted is true if the queue may hold a deleted pod, which its metrics would count. The listing leaves such pods out.
	HoldsDeleted bool

	Pending []target.Reading
	// Labels tells which pods each labelled series of Pending may count. It is nil if the adapter cannot tell.
	Labels   target.Labeller
	Rejected [contract.NumPlugins]float64
	// The metrics below are expensive to read, so they are usually nil. Incoming is read after a pod has entered a pool,
	// InFlightEvents once no attempt has been open for [contract.RecordingDelay], and Internals when the listing has changed.
	Incoming       *Incoming
	InFlightEvents *float64
	Internals      *Internals
}

// Totals returns a reading for each pending gauge and pool, summed over any labels. It may overwrite and return buffer.
func (o *Observation) Totals(buffer []target.Reading) []target.Reading {
	labelled := func(r target.Reading) bool { return r.Label != "" }
	if !slices.ContainsFunc(o.Pending, labelled) {
		return o.Pending
	}
	totals := buffer[:0]
	for _, r := range o.Pending {
		if !labelled(r) {
			totals = append(totals, r)
		}
	}
	unlabelled := len(totals)
	for _, r := range o.Pending {
		if !labelled(r) {
			continue
		}
		i := unlabelled
		for i < len(totals) && (totals[i].Pool != r.Pool || totals[i].Series != r.Series) {
			i++
		}
		if i == len(totals) {
			totals = append(totals, target.Reading{Series: r.Series, Pool: r.Pool})
		}
		totals[i].Value += r.Value
	}
	return totals
}

// Nominee is a pod and the node that it is nominated to.
type Nominee struct{ Pod, Node string }

// Nominees is a list of nominated pods, sorted by pod name.
type Nominees []Nominee

// SortNominees sorts a list by pod name, in place.
func SortNominees(list []Nominee) Nominees {
	slices.SortStableFunc(list, func(a, b Nominee) int { return cmp.Compare(a.Pod, b.Pod) })
	return list
}

// Of returns the nodes that a pod is nominated to.
func (list Nominees) Of(pod string) (nodes []string) {
	for i := sort.Search(len(list), func(i int) bool { return list[i].Pod >= pod }); i < len(list) && list[i].Pod == pod; i++ {
		nodes = append(nodes, list[i].Node)
	}
	return nodes
}

// Incoming counts the pods that have entered active, backoff, and the two parked pools together.
type Incoming struct{ Active, Backoff, Parked float64 }

// Count counts one pod's move. A move between unschedulable and gated does not count.
func (n *Incoming) Count(from, to trace.Place) {
	switch {
	case from == to:
	case to == trace.Active:
		n.Active++
	case to == trace.Backoff:
		n.Backoff++
	case to.Parked() && !from.Parked():
		n.Parked++
	}
}
