package impl

import (
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Place is where a pod is.
type Place uint8

// The places. Those from Active to Pending are the pools.
const (
	gone Place = iota
	Active
	Backoff
	Unschedulable
	Gated
	// Incomplete holds the members of a group that has not been added.
	Incomplete
	// Pending holds the members that came while their group's attempt was open.
	Pending
	InFlight
	Assumed
	Bound
)

func (p Place) String() string {
	return [...]string{
		"gone", "active", "backoff", "unschedulable", "gated", "incomplete", "pending", "in-flight", "assumed", "bound",
	}[p]
}

func (p Place) queued() bool { return Active <= p && p <= Pending }
func (p Place) parked() bool { return p == Unschedulable || p == Gated }

// pod is the queue's record of one pod.
type pod struct {
	object *v1.Pod
	// entry is the pod's own, unless it waits in its group's.
	entry *entry
	own   entry
	group *group
	// rejectors hold something against the pod; urgent are those whose wake
	// skips backoff, and gate is the one that holds the pod, if any.
	rejectors, urgent, gate pluginSet
	// plugins are those of the pod's profile.
	plugins pluginSet
	// place and counted are what the gauges include for this pod. Only move changes them.
	place   Place
	counted pluginSet
	// node is the one that the pod is nominated to, assumed on or bound to, as its place says.
	node string
	// published is the pod's status.nominatedNodeName.
	published string
	// The rest is only reported: see [Status].
	attempts    int
	firstActive time.Time
	signature   string
}

// entry is what waits in a pool and is popped: one pod, or the members of a group.
type entry struct {
	pods               []*pod
	priority           int32
	rejections, errors int
	// stamp is when the entry was added or last failed, and due is when its backoff ends.
	stamp, due instant
	// alarm is when a timer moves the entry out of backoff or wakes it.
	alarm instant
	// flushed says that the timeout has woken it, and nothing has refused it since.
	flushed bool
	gate    pluginSet
	place   Place
	heap    *entryHeap
	index   int
}

func newPod(object *v1.Pod, now instant) *pod {
	p := &pod{object: object, published: object.Status.NominatedNodeName}
	p.own = entry{pods: []*pod{p}, priority: ptr.Deref(object.Spec.Priority, 0), stamp: now}
	p.entry = &p.own
	return p
}

// The reasons for a move that no event names.
const (
	podAdded      EventKind = "PodAdd"
	podUpdated    EventKind = "PodUpdate"
	podDeleted    EventKind = "PodDelete"
	podPopped     EventKind = "Pop"
	groupChanged  EventKind = "PodGroupChange"
	attemptFailed EventKind = "ScheduleAttemptFailure"
	activated     EventKind = "ForceActivate"
	backoffEnded  EventKind = "BackoffComplete"
	timedOut      EventKind = "UnschedulableTimeout"
)

// move puts an entry in a place. It alone changes the heaps and the counts, so they cannot disagree.
func (q *Queue) move(e *entry, to Place, why EventKind) {
	if e.heap != nil {
		e.heap.remove(e)
	}
	for _, p := range e.pods {
		q.counts.move(p, to, why)
		if to == Active && p.firstActive.IsZero() {
			p.firstActive = q.opts.Clock.Now()
		}
	}
	q.counts.moveEntry(e.place, to)
	e.flushed = e.flushed && (to == Active || to == Backoff)
	wasParked := e.place.parked()
	e.place = to
	switch {
	case to == Active:
		q.active.push(e)
	case to == Backoff:
		// Backoffs end on whole seconds, so that priority orders those that end together.
		e.alarm = e.due.Truncate(time.Second) + time.Second
		q.backoffHeap(e).push(e)
		q.arm(e.alarm)
	case to.parked():
		// An entry that stays parked keeps its timeout until that has fired.
		if now := q.now(); !wasParked || e.alarm <= now {
			e.alarm = now + max(q.opts.MaxUnschedulable, time.Second)
		}
		q.parked.push(e)
		q.arm(e.alarm)
	}
	if q.next() != nil {
		signal(q.ready)
	}
}

// backoffHeap keeps apart the entries that must not be popped early: those that erred, and groups.
func (q *Queue) backoffHeap(e *entry) *entryHeap {
	if e.errors > 0 || e.pods[0].group != nil {
		return &q.errorBackoff
	}
	return &q.backoff
}

// admit moves an entry to a pool, through the gates.
func (q *Queue) admit(e *entry, to Place, why EventKind) {
	if !q.passesGates(e) {
		to = Gated
	}
	q.move(e, to, why)
}

// wake sends an entry on towards active. The gates run before backoff if pods
// can be popped from there, and otherwise after it.
func (q *Queue) wake(e *entry, u urge, why EventKind) {
	switch {
	case u == stay:
	case u == atOnce || q.now() >= e.due:
		q.admit(e, Active, why)
	case q.opts.PopFromBackoff:
		q.admit(e, Backoff, why)
	default:
		q.move(e, Backoff, why)
	}
}

func (q *Queue) leaveBackoff(e *entry, why EventKind) {
	if q.opts.PopFromBackoff {
		q.move(e, Active, why)
	} else {
		q.admit(e, Active, why)
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
