package observation

import (
	"cmp"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Outcome is the result of one step, of a batch, or of letting time pass. Its times count from the queue's construction.
type Outcome struct {
	// Replies has an element for each call that was made to the target.
	Replies []Reply
	// Restarted is true if the step replaced the queue with a new instance.
	Restarted bool
	// Pop is set if a pop returned.
	Pop *Pop
	// Retried is the error that Pop returned during a batch, after which the suite called Pop again.
	Retried error
	// PoppedThenFailed is true if the batch ended with a pop and a fail, and the pop got the pod that the fail names.
	PoppedThenFailed bool
	// Turns is how the steps of a batch interleaved. It is empty if they ran truly in parallel.
	Turns []interleave.Turn
	// Stale is filled in only if PoppedThenFailed is true, or a pod was written while it was being handed back.
	Stale []Stale
	Now   time.Duration
	// After is nil if the target returned an error, crashed or was closed before it could be observed.
	After *Observation
}

// Stale is a pod of which the queue has an outdated version. Held and Latest are generations.
type Stale struct {
	Pod          string
	Held, Latest int64
	// Popped is true if a pop returned the outdated version, perhaps before the write. Otherwise the version is still queued.
	Popped bool
}

// Reply is the target's answer to one call.
type Reply struct {
	Op  trace.Op
	Err error
	// NoRoom is true if an assume was refused because the node was taken. Idle is true if a custom step did not apply.
	NoRoom, Idle bool
}

// Pop is a call of Pop that has returned.
type Pop struct {
	At time.Duration
	// Versions holds one pod, the members of a group, or nothing.
	Versions []model.Version
	// Groups are the group objects that were returned with the members, if the adapter reports them.
	Groups []model.Group
	Err    error
}

// Ending describes how a trace ended, including what happened when its queue was closed.
type Ending struct {
	// At most one of Panic, Hang and Leaks is set.
	Panic, Hang *Crash
	// Leaks has an element for each function in which goroutines were left running.
	Leaks []*Crash
	// Abandoned is true if the target is still stuck, so this process should run no more traces.
	Abandoned bool
	// PopAtClose is true if a pop was waiting when the queue was closed. PopBlocked is true if Close did not release the pop.
	PopAtClose, PopBlocked bool
	// Raced is true if the race detector reported a data race.
	Raced bool
	// Given counts the pod objects that were passed to the queue. Changed is the first object that the queue modified, or nil.
	Given   int
	Changed *Change
}

// Change holds a pod object as it was passed to a queue, and as the queue left it.
type Change struct{ Before, After *v1.Pod }

// Crash is a panic, a hang or a leak.
type Crash struct {
	// What says in a few words what happened.
	What string
	// Where is the innermost function of the target, such as "Queue.Add". Only a panic has a Line, such as "queue.go:12".
	Where, Line string
	Stacks      string
}

// Crash returns the panic, the hang or the first leak, or nil.
func (e *Ending) Crash() *Crash {
	if len(e.Leaks) > 0 {
		return e.Leaks[0]
	}
	return cmp.Or(e.Panic, e.Hang)
}
