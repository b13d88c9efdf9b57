// Package impl is a scheduling queue for Kubernetes pods that passes the whole suite. It is safe for concurrent use.
//
// A pod waits in one of the pools until [Queue.Pop] starts an attempt to schedule it. The attempt ends with [Queue.Fail], which
// requeues the pod, with [Queue.Assume], which keeps it on a node during the binding, or with [Queue.Done]. A rejected pod is
// parked until an event that its plugins registered for wakes it, and then backs off. docs/contract.md has the whole behaviour.
//
// A [Queue] is a prometheus.Collector that exports kube-scheduler's queue metrics.
package impl

import (
	"maps"
	"sync"
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Queue is a scheduling queue. The pods given to it must not be changed afterwards.
type Queue struct {
	opts       Options
	epoch      time.Time
	gates      pluginSet
	registered map[EventKind]pluginSet

	// ready wakes a blocked Pop. rearm wakes the timer goroutine when alarm has changed.
	ready, rearm    chan struct{}
	closed, stopped chan struct{}
	closeOnce       sync.Once

	mu   sync.Mutex
	pods map[types.NamespacedName]*pod
	// The heaps hold every entry that is active, in backoff or parked.
	active, backoff, errorBackoff, parked entryHeap
	// alarm is when the timer goroutine next looks at the heaps.
	alarm   instant
	flights map[types.UID]*flight
	newest  *logged
	groups  map[groupKey]*group
	nodes   map[string]map[*pod]bool
	counts  counts
}

// New returns an empty queue. Its timers run until [Queue.Close].
func New(opts Options) (*Queue, error) {
	if err := opts.validate(); err != nil {
		return nil, err
	}
	now := opts.Clock.Now()
	q := &Queue{
		opts: opts,
		// Round down to a whole second. Unlike Truncate, Add keeps the monotonic clock reading.
		epoch:        now.Add(-time.Duration(now.Nanosecond())),
		registered:   map[EventKind]pluginSet{},
		ready:        make(chan struct{}, 1),
		rearm:        make(chan struct{}, 1),
		closed:       make(chan struct{}),
		stopped:      make(chan struct{}),
		pods:         map[types.NamespacedName]*pod{},
		active:       entryHeap{before: byPriority},
		backoff:      entryHeap{before: byAlarm},
		errorBackoff: entryHeap{before: byAlarm},
		parked:       entryHeap{before: byAlarm},
		alarm:        never,
		flights:      map[types.UID]*flight{},
		newest:       &logged{},
		groups:       map[groupKey]*group{},
		nodes:        map[string]map[*pod]bool{},
		counts:       counts{rejected: make([]int, len(opts.Plugins)), incoming: map[arrival]int{}, calls: map[Call]int{}},
	}
	for i, plugin := range opts.Plugins {
		if plugin.PreEnqueue != nil {
			q.gates |= 1 << i
		}
		for kind := range plugin.Hints {
			q.registered[kind] |= 1 << i
		}
	}
	go q.runTimers()
	return q, nil
}

// Close releases every blocked Pop and stops the timers. It is still safe to call other methods afterwards.
func (q *Queue) Close() {
	q.closeOnce.Do(func() { close(q.closed) })
	<-q.stopped
}

// Set adds a pod, or replaces it with a newer version. A pod with a spec.nodeName counts as bound.
func (q *Queue) Set(object *v1.Pod) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := q.pods[keyOf(object)]
	if p != nil && p.object.UID == object.UID {
		q.update(p, object)
		return
	}
	if p != nil {
		q.remove(p)
	}
	q.add(object)
}

// Delete forgets a pod. Its attempt, if it has one, stays open until it is ended.
func (q *Queue) Delete(object *v1.Pod) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p := q.find(object); p != nil {
		q.remove(p)
	}
}

func keyOf(object *v1.Pod) types.NamespacedName {
	return types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
}

func (q *Queue) find(object *v1.Pod) *pod {
	if p := q.pods[keyOf(object)]; p != nil && p.object.UID == object.UID {
		return p
	}
	return nil
}

func (q *Queue) add(object *v1.Pod) {
	p := newPod(object, q.now())
	p.plugins, p.signature = q.pluginsOf(object), q.sign(object)
	q.pods[keyOf(object)] = p
	if object.Spec.NodeName != "" {
		q.settle(p, Bound, object.Spec.NodeName)
		return
	}
	q.reserve(p, p.published)
	q.enrol(p)
	if p.group != nil {
		q.join(p, podAdded)
		return
	}
	q.admit(p.entry, Active, podAdded)
}

func (q *Queue) update(p *pod, object *v1.Pod) {
	old, wasPublished := p.object, p.published
	p.object, p.published = object, object.Status.NominatedNodeName
	p.signature = q.sign(object)
	if object.Spec.NodeName != "" {
		q.settle(p, Bound, object.Spec.NodeName)
		return
	}
	if p.place == InFlight {
		f := q.flights[object.UID]
		f.updates = append(f.updates, changes(old, object)...)
	}
	if !p.place.queued() {
		return
	}
	if wasPublished != "" || p.published != "" {
		q.reserve(p, p.published)
	}
	if p.place.parked() {
		var u urge
		for _, event := range changes(old, object) {
			u = max(u, q.urgeOf(p, event))
		}
		q.wake(p.entry, u, podUpdated)
	}
}

func (q *Queue) sign(object *v1.Pod) string {
	if q.opts.Sign == nil {
		return ""
	}
	return q.opts.Sign(object)
}

// changes returns the events that an update of a pod raises for that pod.
func changes(old, object *v1.Pod) (events []Event) {
	if !maps.Equal(old.Labels, object.Labels) {
		events = append(events, Event{PodLabelChanged, object})
	}
	// Comparing lengths is enough, because the API server lets tolerations be added but not removed.
	if len(old.Spec.Tolerations) != len(object.Spec.Tolerations) {
		events = append(events, Event{PodTolerationChanged, object})
	}
	if len(old.Spec.SchedulingGates) > 0 && len(object.Spec.SchedulingGates) == 0 {
		events = append(events, Event{PodGatesRemoved, object})
	}
	return events
}

func (q *Queue) remove(p *pod) {
	delete(q.pods, keyOf(p.object))
	q.reserve(p, "")
	q.leaveGroup(p)
	q.move(p.entry, gone, podDeleted)
}
