// Package invariants is the model of what any sound queue does, whatever its
// policy. It knows no order, no pool and no delay: only which pods the queue owes.
//
// A queue "owes" a pod from when it is added or fails until it is popped or
// deleted. It may hand out a pod that it owes at any moment, and no other.
//
// A pod is "demanded" once nothing but time may stand in its way: from its add
// until it fails or meets a closed gate, and again after [Model.Demand] or
// when the adapter says that a step must wake it. The queue is "starving" a pop
// that has got nothing for [Patience], with no attempt open and nothing else
// going on. By then every demanded pod must have come out.
//
// A queue of keys may have no delete, and may hold a key twice. What it still
// holds of deleted pods is "stale", and must be gone once a pop starves after [Model.DemandEmpty].
package invariants

import (
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/internal/observation"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Patience is how long a queue may hold a pod back by a delay of its own.
const Patience = time.Hour

// Model implements model.Model.
type Model struct {
	inFlightLimit int
	noTimeout     bool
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
	seen   model.Observation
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
	gates      contract.GateInputs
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

// New returns this model of an empty queue. Of the traits it reads only InFlightLimit and NoTimeout.
func New(traits model.Traits, listed, strict bool) *Model {
	return &Model{
		inFlightLimit: traits.InFlightLimit, noTimeout: traits.NoTimeout, listed: listed, strict: strict,
		index: map[string]int{}, unserved: never, seen: &observation.Observation{},
	}
}

// find returns the last pod of a name, which may never have existed.
func (m *Model) find(name string) *pod {
	if i, ok := m.index[name]; ok {
		return &m.pods[i]
	}
	return &pod{name: name, left: never}
}

// enter is find for a step that changes the pod.
func (m *Model) enter(name string) *pod {
	if _, ok := m.index[name]; !ok {
		m.index[name], m.pods = len(m.pods), append(m.pods, pod{name: name, left: never})
	}
	return m.find(name)
}

func (m *Model) inFlight(p *pod) bool { return slices.Contains(m.attempts, attempt{p.name, p.uid}) }

// oldestAttempt returns the index of the first open attempt of that name, or -1.
func (m *Model) oldestAttempt(name string) int {
	return slices.IndexFunc(m.attempts, func(a attempt) bool { return a.name == name })
}

func (m *Model) owes(p *pod) bool { return p.live() && !m.inFlight(p) }

// excused reports whether a pod that is owed may be in no pool: it is shelved, or waits for an earlier attempt on its key.
func (m *Model) excused(p *pod) bool {
	return m.seen.IsShelved(p.name) || !m.strict && m.oldestAttempt(p.name) >= 0
}

func (m *Model) starving() bool { return len(m.attempts) == 0 && m.now-m.unserved >= Patience }

// Demand says that a pod has been given every reason to wake, unless a gate is still closed for it.
func (m *Model) Demand(name string) {
	p := m.find(name)
	p.demanded, p.byTime = p.gates.Closed() == 0, false
	m.stir()
}

// DemandRetry is [Model.Demand] for a pod that time alone must bring back.
func (m *Model) DemandRetry(name string) {
	m.Demand(name)
	m.find(name).byTime = true
}

// Overdue words the pop that [Model.Poppable] expects.
func (m *Model) Overdue() (want, advice string) {
	if m.find(m.Demanded()).byTime {
		advice = "The queue did not retry the pod by itself. If it parks pods until an event on purpose, " +
			"show them as unschedulable in the adapter's List or Pending method, or declare the trait NoTimeout.\n"
	}
	return m.Demanded() + " within an hour", advice
}

// DemandEmpty says that whatever is stale has been given every reason to come out.
func (m *Model) DemandEmpty() {
	m.emptied = true
	m.stir()
}

// stir notes that something has happened, so that a pop's wait starts again.
func (m *Model) stir() {
	m.unserved = never
	if m.popping {
		m.unserved = m.now
	}
}

// Demanded names a pod that is owed and demanded, or returns "".
func (m *Model) Demanded() string {
	for i := range m.pods {
		if p := &m.pods[i]; p.demanded && m.owes(p) && !m.excused(p) {
			return p.name
		}
	}
	return ""
}

// Poppable reports whether a pop is overdue.
func (m *Model) Poppable() bool { return m.starving() && m.Demanded() != "" }

// Advance moves the clock.
func (m *Model) Advance(d time.Duration) {
	m.now += d
	// It takes a pop to discard what is stale.
	if m.emptied && m.popping && m.starving() {
		m.stale = 0
	}
}

// Popped ends the running pop with the pod that it returned, or with none. It objects to one that is not owed.
func (m *Model) Popped(versions []model.Version) *model.Mismatch {
	m.popping = false
	for _, v := range versions {
		p := m.find(v.Name)
		// An adapter that has only a key may leave the generation out.
		earlier := v.Generation != 0 && v.Generation < p.uid
		// A pop that waits may get a pod just as that is deleted.
		justLeft := p.left == m.now
		switch {
		case earlier || !p.live() && !justLeft:
			return &model.Mismatch{Reason: model.PoppedDeleted, Want: "a pod that exists", Got: v.Name + ", which is deleted"}
		case m.inFlight(p):
			return &model.Mismatch{Reason: model.PoppedTwice, Want: "a pod that is queued", Got: v.Name + ", which is in flight"}
		}
		m.attempts, m.unserved = append(m.attempts, attempt{p.name, p.uid}), never
	}
	return nil
}

// Explain takes steps that ran at once. Their order cannot matter, since the
// pop among them goes last and may get a pod that one of them deleted.
func (m *Model) Explain(h model.History, agrees func(model.Reference) bool) (explained model.Reference, exhaustive bool) {
	next := *m
	next.pods, next.index, next.attempts = slices.Clone(m.pods), maps.Clone(m.index), slices.Clone(m.attempts)
	next.Advance(h.Delay)
	for _, step := range h.Steps {
		next.Apply(step)
	}
	if len(h.Popped) > 0 && next.Popped(h.Popped) != nil || !agrees(&next) {
		return nil, true
	}
	return &next, true
}
