package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// pod is the model's state for one pod that has been delivered to the queue.
type pod struct {
	// object is the latest version that was delivered.
	object
	// states holds the pod's possible states. There is always at least one.
	states states
	// root is the root of the pod's group tree. It is zero if the pod has no group or the tree is incomplete.
	root groupKey
	// pops is the number of times that the pod has been popped.
	pops int
	// arrived is when the pod was added or last failed.
	arrived time.Duration
	// nominatedTo is the pod's nominated node, and assumedOn is the node that it is assumed on.
	nominatedTo, assumedOn string
	// released is when the pod gave up a nominated node for which NodeFreed may still be outstanding, or zero.
	released time.Duration
	// overlapping holds the events that happened to the pod while a pop was waiting.
	overlapping []overlappingEvent
	// overdueAt identifies the latest Advance that passed the time by which the timeout had to wake the pod.
	overdueAt advanceID
}

// place returns one of the pod's possible places. All its states agree on whether it is queued, in flight, assumed or bound.
func (p *pod) place() trace.Place { return p.states[0].place }
