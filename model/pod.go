package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// pod is a pod that the queue has been told of.
type pod struct {
	// object is the last version delivered.
	object
	// states are the possible ones. There is always at least one.
	states states
	// root is that of the tree which holds the pod's group, if there is one.
	root groupKey
	// pops counts its attempts.
	pops int
	// arrived is when the pod was added or last failed.
	arrived time.Duration
	// nominatedTo is the node reserved for the pod; assumedOn is the one it is being bound to.
	nominatedTo, assumedOn string
	// released is when the pod gave up a nomination that other pods may not have heard of yet, or zero.
	released time.Duration
	// overheard is what has happened to the pod while a pop has waited.
	overheard []overheard
	// overdueAt is the last move of the clock that took the pod past its timeout.
	overdueAt move
}

// place returns one of the pod's possible places. Whether a pod is queued, in
// flight, assumed or bound is never in doubt.
func (p *pod) place() trace.Place { return p.states[0].place }
