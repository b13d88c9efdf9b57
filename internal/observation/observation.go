// Package observation holds what a target showed: package execute records it, and package check judges it.
package observation

import (
	"cmp"
	"slices"
	"sort"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Observation is what a target shows once it has come to rest. What it cannot show is empty.
type Observation struct {
	Listing Listing
	// Nominees are the pods that the queue reserves a node for.
	Nominees Nominees
	// NominatedNowhere are those that it has filed under the node "".
	NominatedNowhere []string
	// Published are the unbound pods whose status names a node.
	Published Nominees
	// Unscheduled are the bound pods whose PodScheduled condition is not true.
	Unscheduled []string
	// Shelved are the pods for which the adapter's own steps have left the queue no place.
	Shelved []string
	// Woken are those that, by the adapter's word, the last step must have left out of the parked pools.
	Woken []string
	// Popping says that a pop has not returned.
	Popping bool

	Pending []target.Reading
	// Labels is the adapter's word on which pods a labelled reading may count, or nil.
	Labels   target.Labeller
	Rejected [contract.NumPlugins]float64
	// These two are dear to read, so they are nil unless they have something to say:
	// Incoming after a pod has entered a pool, and InFlightEvents once all has been quiet for [RecordingDelay].
	Incoming       *Incoming
	InFlightEvents *float64
	// So is this, which is read once the listing has changed.
	Internals *Internals
}

// Totals returns a reading for each pending gauge and pool, summed over any labels.
func (o *Observation) Totals() []target.Reading {
	labelled := func(r target.Reading) bool { return r.Label != "" }
	if !slices.ContainsFunc(o.Pending, labelled) {
		return o.Pending
	}
	var plain, sums []target.Reading
	for _, r := range o.Pending {
		i := slices.IndexFunc(sums, func(sum target.Reading) bool { return sum.Series == r.Series && sum.Pool == r.Pool })
		switch {
		case !labelled(r):
			plain = append(plain, r)
		case i < 0:
			sums = append(sums, target.Reading{Series: r.Series, Pool: r.Pool, Value: r.Value})
		default:
			sums[i].Value += r.Value
		}
	}
	return append(plain, sums...)
}

// Nominee is a pod and a node.
type Nominee struct{ Pod, Node string }

// Nominees holds pods and their nodes, in order of pod.
type Nominees []Nominee

// SortNominees puts a list in order.
func SortNominees(list []Nominee) Nominees {
	slices.SortStableFunc(list, func(a, b Nominee) int { return cmp.Compare(a.Pod, b.Pod) })
	return list
}

// Of returns the nodes of one pod.
func (list Nominees) Of(pod string) (nodes []string) {
	for i := sort.Search(len(list), func(i int) bool { return list[i].Pod >= pod }); i < len(list) && list[i].Pod == pod; i++ {
		nodes = append(nodes, list[i].Node)
	}
	return nodes
}

// Incoming counts the pods that have entered each kind of pool.
type Incoming struct{ Active, Backoff, Parked float64 }

// Count counts a move, unless it stays in one kind of pool.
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
