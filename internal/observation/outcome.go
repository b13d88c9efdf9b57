package observation

import (
	"cmp"
	"time"

	v1 "k8s.io/api/core/v1"

	"github.com/queueconform/queueconform/internal/interleave"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Outcome is what came of one step, of several at once, or of time passing.
// Its times count from the queue's construction.
type Outcome struct {
	// Replies holds one for each call that was made.
	Replies []Reply
	// Restarted says that the queue is a new one.
	Restarted bool
	// Pop is set if a pop returned.
	Pop *Pop
	// Retried is the error of a pop among concurrent steps, which was then called again.
	Retried error
	// PoppedThenFailed says that a pop among them got the pod of the failure that was to follow it.
	PoppedThenFailed bool
	// Turns are those that concurrent steps took, unless they ran in parallel.
	Turns []interleave.Turn
	// Stale is looked for only after a lap, or a write that crossed a failure.
	Stale []Stale
	Now   time.Duration
	// After is nil if the target erred, crashed or was closed before it could be observed.
	After *Observation
}

// Stale is a pod whose version is not the latest.
type Stale struct {
	Pod          string
	Held, Latest int64
	// Popped says that a pop returned it, which may have been before the write. Otherwise it is queued.
	Popped bool
}

// Reply is the target's answer to one call.
type Reply struct {
	Op  trace.Op
	Err error
	// NoRoom says that an assume was refused, and Idle that one of the target's own steps did not apply.
	NoRoom, Idle bool
}

// Pop is a call of Pop that has returned.
type Pop struct {
	At time.Duration
	// Versions holds one pod, the members of a group, or nothing.
	Versions []model.Version
	// Groups are the objects that came with the members, if the adapter tells.
	Groups []model.Group
	Err    error
}

// Ending is how a trace ended, the closing of its queue included.
type Ending struct {
	// At most one of Panic, Hang and Leaks is set.
	Panic, Hang *Crash
	// Leaks holds one crash for each place at which goroutines were left.
	Leaks []*Crash
	// Abandoned says that the target is still stuck, so the process should run nothing more.
	Abandoned bool
	// PopAtClose says that a pop was waiting when the queue was closed, and PopBlocked that it still is.
	PopAtClose, PopBlocked bool
	// Raced says that the race detector made a report.
	Raced bool
	// Given counts the pods that were passed to the queue, and Changed is the first that is no longer as it was.
	Given   int
	Changed *Change
}

// Change is a pod as it was passed to a queue, and as that left it.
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
