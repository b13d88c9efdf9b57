// Package queue is a small scheduling queue, with no gates, hints, backoff or timeout.
// It is the guide's worked example of a queue that holds pods.
package queue

import (
	"cmp"
	"slices"

	v1 "k8s.io/api/core/v1"
)

// Queue hands out pods by priority, and then in order of arrival. It is not safe for concurrent use.
type Queue struct {
	ready, waiting []*v1.Pod
	// changes counts calls of Retry, so that a ticket can tell whether it missed one.
	changes int
	// Depth is a metric: the number of pods that are ready.
	Depth int
}

// Ticket is a pod that is being scheduled.
type Ticket struct {
	Pod     *v1.Pod
	changes int
}

// Push adds a pod.
func (q *Queue) Push(pod *v1.Pod) {
	q.ready = append(q.ready, pod)
	q.Depth++
}

// Remove forgets a pod.
func (q *Queue) Remove(pod *v1.Pod) {
	same := func(other *v1.Pod) bool { return other.UID == pod.UID }
	if slices.ContainsFunc(q.ready, same) {
		q.Depth--
	}
	q.ready, q.waiting = slices.DeleteFunc(q.ready, same), slices.DeleteFunc(q.waiting, same)
}

// Next takes the best pod, if there is one.
func (q *Queue) Next() (Ticket, bool) {
	if len(q.ready) == 0 {
		return Ticket{}, false
	}
	best := slices.MinFunc(q.ready, func(a, b *v1.Pod) int {
		return cmp.Or(cmp.Compare(*b.Spec.Priority, *a.Spec.Priority), a.CreationTimestamp.Compare(b.CreationTimestamp.Time))
	})
	q.Remove(best)
	return Ticket{best, q.changes}, true
}

// Wait keeps a pod that fits nowhere until the cluster changes.
func (q *Queue) Wait(t Ticket) {
	if t.changes != q.changes {
		q.Push(t.Pod)
		return
	}
	q.waiting = append(q.waiting, t.Pod)
}

// Retry makes every waiting pod ready.
func (q *Queue) Retry() {
	q.changes++
	for _, pod := range q.waiting {
		q.Push(pod)
	}
	q.waiting = nil
}

// Contents returns the pods that are ready, and those that wait.
func (q *Queue) Contents() (ready, waiting []*v1.Pod) { return q.ready, q.waiting }
