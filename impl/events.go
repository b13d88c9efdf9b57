package impl

import (
	"slices"

	v1 "k8s.io/api/core/v1"
)

// logged is a node in the linked list of cluster events.
// Each open attempt points to the node that was newest at its pop, so the garbage collector frees the events that no attempt needs.
type logged struct {
	event Event
	next  *logged
}

// Notify wakes the parked pods that a cluster event may help, and records the event for the pods in flight.
func (q *Queue) Notify(event Event) { q.NotifyIf(event, anyPod) }

// NotifyIf is like Notify, but wakes only the pods that pass check, and the groups with such a member.
// It calls check under the queue's lock.
func (q *Queue) NotifyIf(event Event, check func(*v1.Pod) bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.notify(event, check)
}

func anyPod(*v1.Pod) bool { return true }

func (q *Queue) notify(event Event, check func(*v1.Pod) bool) {
	registered := q.registered[event.Kind]
	if registered == 0 {
		return
	}
	if len(q.flights) > 0 {
		q.newest.next = &logged{event: event}
		q.newest = q.newest.next
	}
	for _, e := range q.concerned(event) {
		if e.place == Gated && e.gate&registered == 0 {
			continue
		}
		var u urge
		for _, p := range e.pods {
			if check(p.object) {
				u = max(u, q.urgeOf(p, event))
			}
		}
		q.wake(e, u, event.Kind)
	}
}

// concerned returns the parked entries that an event could wake.
// That is all of them, unless every registered plugin's PreHint names pods.
func (q *Queue) concerned(event Event) (entries []*entry) {
	seen := map[*entry]bool{}
	for i := range q.registered[event.Kind].all() {
		only := q.preHint(i, event)
		if only == nil {
			return slices.Clone(q.parked.entries)
		}
		for _, key := range only {
			if p := q.pods[key]; p != nil && p.place.parked() && !seen[p.entry] {
				seen[p.entry], entries = true, append(entries, p.entry)
			}
		}
	}
	return entries
}

// Activate moves a pod that is parked or in backoff to active, unless a gate refuses it.
// If the pod is in flight, it will not be parked when its attempt fails.
func (q *Queue) Activate(object *v1.Pod) { q.ActivateAll([]*v1.Pod{object}) }

// ActivateAll activates several pods before any of them can be popped.
func (q *Queue) ActivateAll(objects []*v1.Pod) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, object := range objects {
		q.activate(object)
	}
}

func (q *Queue) activate(object *v1.Pod) {
	switch p := q.find(object); {
	case p == nil:
	case p.place == InFlight:
		q.flights[object.UID].activated = true
	case p.place == Backoff:
		q.leaveBackoff(p.entry, activated)
	case p.place.parked():
		q.admit(p.entry, Active, activated)
	}
}

// urgeInFlight asks the hints of the plugins that just rejected a pod about each event that happened during its attempt.
func (q *Queue) urgeInFlight(f *flight) (u urge) {
	if f.activated {
		u = afterBackoff
	}
	for _, event := range f.updates {
		u = max(u, q.urgeOf(f.pod, event))
	}
	for link := f.since.next; link != nil && u != atOnce; link = link.next {
		u = max(u, q.urgeOf(f.pod, link.event))
	}
	return u
}
