package impl

import (
	"cmp"
	"time"

	v1 "k8s.io/api/core/v1"
)

// Place is where a pod is.
type Place uint8

// The places. Active to Pending are the pools.
const (
	gone Place = iota
	Active
	Backoff
	Unschedulable
	Gated
	// Incomplete holds the members of a group that has not been added.
	Incomplete
	// Pending holds the members that were added or failed during their group's attempt, until that attempt ends.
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
	// entry points to own, or to the group's entry while the pod waits in it.
	entry *entry
	own   entry
	group *group
	// rejectors holds the plugins that rejected or gated the pod, and urgent the rejectors that returned the status Pending.
	// gate is the plugin that holds the pod back now, if any.
	rejectors, urgent, gate pluginSet
	// plugins holds the plugins of the pod's profile.
	plugins pluginSet
	// place and counted are the pool and the plugins under which the gauges count this pod. Only move changes them.
	place   Place
	counted pluginSet
	// node is the node that the pod is assumed on or bound to. In any other place, it is the nominated node.
	node string
	// published is the pod's status.nominatedNodeName.
	published string
	// The remaining fields are only reported in [Status], and do not affect scheduling.
	attempts    int
	firstActive time.Time
	signature   string
}

// entry is one item in a pool: a single pod, or all queued members of a group.
type entry struct {
	pods               []*pod
	priority           int32
	rejections, errors int
	// stamp is the entry's timestamp: when it was added or last failed. due is when its backoff ends.
	stamp, due instant
	// alarm is when the entry's backoff timer or timeout fires.
	alarm instant
	// flushed says that the timeout woke the entry, and that it has been in active or backoff ever since.
	flushed bool
	gate    pluginSet
	place   Place
	heap    *entryHeap
	index   int
}

func newPod(object *v1.Pod, now instant) *pod {
	p := &pod{object: object, published: object.Status.NominatedNodeName}
	p.own = entry{pods: []*pod{p}, priority: *cmp.Or(object.Spec.Priority, new(int32)), stamp: now}
	p.entry = &p.own
	return p
}

// The values of the metrics' event label for moves that no cluster event caused.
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

// move puts an entry in a place. No other function changes the heaps or the pool counts, so the two cannot disagree.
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
		// Round the end of the backoff up to a whole second, so that priority orders the entries that end in the same second.
		e.alarm = e.due.Truncate(time.Second) + time.Second
		q.backoffHeap(e).push(e)
		q.arm(e.alarm)
	case to.parked():
		// An entry that moves between unschedulable and gated keeps its timeout, unless the timeout has already fired.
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

// backoffHeap returns the heap for an entry in backoff. Groups and pods that failed with an error have a heap that Pop ignores.
func (q *Queue) backoffHeap(e *entry) *entryHeap {
	if e.errors > 0 || e.pods[0].group != nil {
		return &q.errorBackoff
	}
	return &q.backoff
}

// admit runs the gates for an entry. It moves the entry to the given pool if all are open, and otherwise to gated.
func (q *Queue) admit(e *entry, to Place, why EventKind) {
	if !q.passesGates(e) {
		to = Gated
	}
	q.move(e, to, why)
}

// wake moves an entry to backoff or active. The gates run before backoff if pods can be popped from there, and otherwise after it.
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
