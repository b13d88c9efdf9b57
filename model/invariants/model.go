// Package invariants is the model of what any correct queue does, whatever its policy.
// It knows nothing about order, pools or delays. It tracks only which pods the queue must hold.
//
// A pod is "queued" from when it is added or fails until it is popped or deleted.
// The queue may return a queued pod from a pop at any moment, and must return no other pod.
//
// A pod is "demanded" when the queue must return it without any further event. That is so from its add until it fails or a gate
// closes for it. It is so again after [Model.Demand], or when the adapter calls Config.Wake. A pop is "starving" once it has got no
// pod for [PopTimeout], with no attempt open and no other step taken. By then every demanded pod must have been popped.
//
// A queue of keys may have no delete operation, and may hold a key twice. The keys of deleted pods that it still holds are "stale".
// They must be gone once a pop starves after [Model.DemandEmpty].
package invariants

import (
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// PopTimeout is the longest that a queue may delay a pod before a pop must return it.
const PopTimeout = time.Hour

// Model is the invariants model. It implements [model.Reference].
type Model struct {
	inFlightLimit int
	noTimeout     bool
	// strict says that the queue holds each pod at most once, and keeps nothing for a deleted pod. A queue of keys is not strict.
	strict bool

	now    time.Duration
	closed bool
	// pods holds the latest pod of each name, in the order in which the names first appeared.
	pods     []pod
	index    map[string]int
	attempts []attempt
	popping  bool
	// waitingSince is when pops began to get no pod. Any other step resets it. It is never if no pop is waiting.
	waitingSince time.Duration
	// stale is the most entries that the queue may hold for deleted pods. emptyDemanded says that DemandEmpty was called.
	stale         int
	emptyDemanded bool

	// seen is the latest observation. listed says that the adapter can list its pods.
	seen   model.Observation
	listed bool
}

// never is a time that no trace reaches.
const never = time.Duration(1 << 62)

type pod struct {
	name string
	// generation counts the adds and updates under this name. uid is the generation at which this pod was created.
	generation, uid   int64
	exists, withdrawn bool
	// left is when the pod was deleted or withdrawn.
	left time.Duration
	// priorities holds every priority that this name has had, because a queue may still count the key under any of them.
	priorities []int32
	gates      contract.GateInputs
	demanded   bool
	// byTime says that the pod was last demanded by DemandRetry, so no event or update was sent to wake it.
	byTime bool
	// rejectors holds every plugin that has rejected the pod, and every gate that has been closed for it.
	rejectors trace.Plugins
	// entries is the most copies of the pod that the queue may hold: one for each time that it was told of the pod.
	entries int
}

func (p *pod) live() bool { return p.exists && !p.withdrawn }

type attempt struct {
	name string
	uid  int64
}

// New returns the model of an empty queue. It reads only the traits InFlightLimit and NoTimeout.
// listed says that the adapter is a target.Lister. strict says that the queue holds each pod at most once, and drops deleted pods.
func New(traits model.Traits, listed, strict bool) *Model {
	return &Model{
		inFlightLimit: traits.InFlightLimit, noTimeout: traits.NoTimeout, listed: listed, strict: strict,
		index: map[string]int{}, waitingSince: never, seen: nothingShown{},
	}
}

// find returns the latest pod with a name. For an unknown name it returns a placeholder that is not stored.
func (m *Model) find(name string) *pod {
	if i, ok := m.index[name]; ok {
		return &m.pods[i]
	}
	return &pod{name: name, left: never}
}

// findOrAdd is like find, but stores the placeholder, so that the caller can change it.
func (m *Model) findOrAdd(name string) *pod {
	if _, ok := m.index[name]; !ok {
		m.index[name], m.pods = len(m.pods), append(m.pods, pod{name: name, left: never})
	}
	return m.find(name)
}

func (m *Model) inFlight(p *pod) bool { return slices.Contains(m.attempts, attempt{p.name, p.uid}) }

// oldestAttempt returns the index of the oldest open attempt for a pod name, or -1.
func (m *Model) oldestAttempt(name string) int {
	return slices.IndexFunc(m.attempts, func(a attempt) bool { return a.name == name })
}

func (m *Model) queued(p *pod) bool { return p.live() && !m.inFlight(p) }

// mayBeUnlisted reports whether a queued pod may be in no pool: it is shelved, or an earlier attempt for its key is still open.
func (m *Model) mayBeUnlisted(p *pod) bool {
	return m.seen.IsShelved(p.name) || !m.strict && m.oldestAttempt(p.name) >= 0
}

func (m *Model) starving() bool { return len(m.attempts) == 0 && m.now-m.waitingSince >= PopTimeout }

// Demand records that a pod has been woken, so a pop must return it within [PopTimeout], unless a gate is closed for it.
func (m *Model) Demand(name string) {
	p := m.find(name)
	p.demanded, p.byTime = p.gates.Closed() == 0, false
	m.restartWait()
}

// DemandRetry is like [Model.Demand], for a failed pod that the queue must retry without any event.
func (m *Model) DemandRetry(name string) {
	m.Demand(name)
	m.find(name).byTime = true
}

// Overdue describes the pod that a blocked pop should have returned, and may give advice, for the report.
func (m *Model) Overdue() (want, advice string) {
	if m.find(m.Demanded()).byTime {
		advice = "The queue did not retry the pod by itself. If it parks pods until an event on purpose, " +
			"show them as unschedulable in the adapter's List or Pending method, or declare the trait NoTimeout.\n"
	}
	return m.Demanded() + " within an hour", advice
}

// DemandEmpty records that the stale keys have been woken, so a waiting pop must discard them all within [PopTimeout].
func (m *Model) DemandEmpty() {
	m.emptyDemanded = true
	m.restartWait()
}

// restartWait restarts the PopTimeout of a running pop, because something has happened that the queue may need time for.
func (m *Model) restartWait() {
	m.waitingSince = never
	if m.popping {
		m.waitingSince = m.now
	}
}

// Demanded returns the name of a queued pod that a pop must return without any further event, or "".
func (m *Model) Demanded() string {
	for i := range m.pods {
		if p := &m.pods[i]; p.demanded && m.queued(p) && !m.mayBeUnlisted(p) {
			return p.name
		}
	}
	return ""
}

// Poppable reports whether a pop has waited for [PopTimeout] although the queue should have returned a pod.
func (m *Model) Poppable() bool { return m.starving() && m.Demanded() != "" }

// Advance moves the clock.
func (m *Model) Advance(d time.Duration) {
	m.now += d
	// Only a running pop can discard stale keys.
	if m.emptyDemanded && m.popping && m.starving() {
		m.stale = 0
	}
}

// Popped ends the running pop with the pods that it returned, if any. It returns a mismatch for a deleted or in-flight pod.
func (m *Model) Popped(versions []model.Version) *model.Mismatch {
	m.popping = false
	for _, v := range versions {
		p := m.find(v.Name)
		// An adapter for a queue of keys may leave the generation at zero.
		earlier := v.Generation != 0 && v.Generation < p.uid
		// A waiting pop may get a pod at the same moment as the pod is deleted.
		justLeft := p.left == m.now
		switch {
		case earlier || !p.live() && !justLeft:
			return &model.Mismatch{Reason: model.PoppedDeleted, Want: "a pod that exists", Got: v.Name + ", which is deleted"}
		case m.inFlight(p):
			return &model.Mismatch{Reason: model.PoppedTwice, Want: "a pod that is queued", Got: v.Name + ", which is in flight"}
		}
		m.attempts, m.waitingSince = append(m.attempts, attempt{p.name, p.uid}), never
	}
	return nil
}

// Explain applies a batch of concurrent steps to a copy of m.
// One order is enough: this model applies the pop last, and allows it to return a pod that the same batch deleted.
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
