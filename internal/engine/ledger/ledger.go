// Package ledger is the model of what any sound queue does, whatever its
// policy. It knows no order, no pool and no delay: only which pods the queue owes.
//
// A queue "owes" a pod from when it is added or fails until it is popped or
// deleted. It may hand out a pod that it owes at any moment, and no other.
//
// A pod is "demanded" once nothing but time may stand in its way: from its add
// until it fails or meets a closed gate, and again after [Ledger.Demand] or
// when the adapter says that a step must wake it. The queue is "starving" a pop
// that has got nothing for [Patience], with no attempt open and nothing else
// going on. By then every demanded pod must have come out.
//
// A queue of keys may have no delete, and may hold a key twice. What it still
// holds of deleted pods is "stale", and must be gone once a pop starves after [Ledger.DemandEmpty].
package ledger

import (
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/cast"
	"github.com/queueconform/queueconform/internal/engine/observation"
	"github.com/queueconform/queueconform/internal/engine/reference"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Patience is how long a queue may hold a pod back by a delay of its own.
const Patience = time.Hour

// Ledger implements reference.Model.
type Ledger struct {
	inFlightLimit int
	// strict says that the queue holds each pod once, and nothing of a deleted one.
	strict bool

	now    time.Duration
	closed bool
	// pods holds the last pod of each name, in order of first use.
	pods     []pod
	index    map[string]int
	attempts []attempt
	popping  bool
	// unserved is since when pops have got nothing with nothing else going on, or never.
	unserved time.Duration
	// stale bounds the entries of deleted pods, and emptied says that they are demanded.
	stale   int
	emptied bool

	// seen is the last observation, and listed says whether it has a listing.
	seen   *observation.Observation
	listed bool
}

// never is a time that has not come.
const never = time.Duration(1 << 62)

type pod struct {
	name string
	// generation counts the adds and updates of this name; uid is its value at the pod's creation.
	generation, uid   int64
	exists, withdrawn bool
	// left is when it was deleted or withdrawn.
	left time.Duration
	// priorities are all that the name has had, since a queue may file it under any.
	priorities []int32
	gates      cast.Pod
	demanded   bool
	// byTime says that it was last demanded with no event or update to wake it.
	byTime bool
	// rejectors are the plugins that have rejected it, and the gates that were closed for it.
	rejectors trace.Plugins
	// entries bounds how often the queue holds it: once for each time that it was told of it.
	entries int
}

func (p *pod) live() bool { return p.exists && !p.withdrawn }

type attempt struct {
	name string
	uid  int64
}

// New returns the ledger of an empty queue. Of the traits it takes only InFlightLimit, which binds the caller.
func New(traits model.Traits, listed, strict bool) *Ledger {
	return &Ledger{
		inFlightLimit: traits.InFlightLimit, listed: listed, strict: strict,
		index: map[string]int{}, unserved: never, seen: &observation.Observation{},
	}
}

// find returns the last pod of a name, which may never have existed.
func (l *Ledger) find(name string) *pod {
	if i, ok := l.index[name]; ok {
		return &l.pods[i]
	}
	return &pod{name: name, left: never}
}

// enter is find for a step that changes the pod.
func (l *Ledger) enter(name string) *pod {
	if _, ok := l.index[name]; !ok {
		l.index[name], l.pods = len(l.pods), append(l.pods, pod{name: name, left: never})
	}
	return l.find(name)
}

func (l *Ledger) inFlight(p *pod) bool { return slices.Contains(l.attempts, attempt{p.name, p.uid}) }

// oldestAttempt returns the index of the first open attempt of that name, or -1.
func (l *Ledger) oldestAttempt(name string) int {
	return slices.IndexFunc(l.attempts, func(a attempt) bool { return a.name == name })
}

func (l *Ledger) owes(p *pod) bool { return p.live() && !l.inFlight(p) }

// excused reports whether a pod that is owed may be in no pool: it is shelved, or waits for an earlier attempt on its key.
func (l *Ledger) excused(p *pod) bool {
	return slices.Contains(l.seen.Shelved, p.name) || !l.strict && l.oldestAttempt(p.name) >= 0
}

func (l *Ledger) starving() bool { return len(l.attempts) == 0 && l.now-l.unserved >= Patience }

// Demand says that a pod has been given every reason to wake, unless a gate is still closed for it.
func (l *Ledger) Demand(name string) {
	p := l.find(name)
	p.demanded, p.byTime = p.gates.Closed() == 0, false
	l.stir()
}

// DemandRetry is [Ledger.Demand] for a pod that time alone must bring back.
func (l *Ledger) DemandRetry(name string) {
	l.Demand(name)
	l.find(name).byTime = true
}

// AwaitsRetry reports whether time alone must bring back the pod that [Ledger.Demanded] names.
func (l *Ledger) AwaitsRetry() bool { return l.find(l.Demanded()).byTime }

// DemandEmpty says that whatever is stale has been given every reason to come out.
func (l *Ledger) DemandEmpty() {
	l.emptied = true
	l.stir()
}

// stir notes that something has happened, so that a pop's wait starts again.
func (l *Ledger) stir() {
	l.unserved = never
	if l.popping {
		l.unserved = l.now
	}
}

// Demanded names a pod that is owed and demanded, or returns "".
func (l *Ledger) Demanded() string {
	for i := range l.pods {
		if p := &l.pods[i]; p.demanded && l.owes(p) && !l.excused(p) {
			return p.name
		}
	}
	return ""
}

// Poppable reports whether a pop is overdue.
func (l *Ledger) Poppable() bool { return l.starving() && l.Demanded() != "" }

// Advance moves the clock.
func (l *Ledger) Advance(d time.Duration) {
	l.now += d
	// It takes a pop to discard what is stale.
	if l.emptied && l.popping && l.starving() {
		l.stale = 0
	}
}

// Popped ends the running pop with the pod that it returned, or with none. It objects to one that is not owed.
func (l *Ledger) Popped(versions []model.Version) *model.Objection {
	l.popping = false
	for _, v := range versions {
		p := l.find(v.Name)
		// An adapter that has only a key may leave the generation out.
		earlier := v.Generation != 0 && v.Generation < p.uid
		// A pop that waits may get a pod just as that is deleted.
		justLeft := p.left == l.now
		switch {
		case earlier || !p.live() && !justLeft:
			return &model.Objection{Fault: Deleted, Want: "a pod that exists", Got: v.Name + ", which is deleted"}
		case l.inFlight(p):
			return &model.Objection{Fault: Twice, Want: "a pod that is queued", Got: v.Name + ", which is in flight"}
		}
		l.attempts, l.unserved = append(l.attempts, attempt{p.name, p.uid}), never
	}
	return nil
}

// The ways in which a pop can break the invariants. They follow those of package model.
const (
	Deleted = model.WrongMembers + 1 + iota
	Twice
)

// Explain takes steps that ran at once. Their order cannot matter, since the
// pop among them goes last and may get a pod that one of them deleted.
func (l *Ledger) Explain(h model.History, agrees func(reference.Model) bool) (explained reference.Model, exhaustive bool) {
	next := *l
	next.pods, next.index, next.attempts = slices.Clone(l.pods), maps.Clone(l.index), slices.Clone(l.attempts)
	next.Advance(h.Delay)
	for _, step := range h.Steps {
		next.Apply(step)
	}
	if len(h.Popped) > 0 && next.Popped(h.Popped) != nil || !agrees(&next) {
		return nil, true
	}
	return &next, true
}
