package impl

import (
	"context"
	"errors"
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// ErrClosed is what Pop returns once the queue is closed.
var ErrClosed = errors.New("the queue is closed")

// Attempt is the result of a pop. For each of its pods, call exactly one of [Queue.Fail], [Queue.Assume] and [Queue.Done].
type Attempt struct {
	// Pods holds one pod, or the members of a group.
	Pods []*v1.Pod
	// Group names the popped group, or is empty for a single pod. A group's attempt must also be ended with [Queue.EndGroup].
	Group types.NamespacedName
	// Groups holds the popped group, followed by the groups below it. If Groups[0] is composite, end it with [Queue.EndComposite].
	Groups []Group
}

// Failure names the plugins that rejected a pod. If it names none, the attempt failed with an error.
type Failure struct {
	Plugins []string
	// Pending names the plugins that returned the status Pending, so that a pod they wake skips backoff. They need not be in Plugins.
	Pending []string
}

// flight is one pod's open attempt.
type flight struct {
	pod       *pod
	since     *logged
	updates   []Event
	activated bool
}

// Pop starts an attempt for the best pod or group. It blocks until there is one, the context ends or the queue closes.
func (q *Queue) Pop(ctx context.Context) (Attempt, error) {
	for {
		select {
		case <-q.closed:
			return Attempt{}, ErrClosed
		default:
		}
		if attempt, ok := q.tryPop(); ok {
			return attempt, nil
		}
		select {
		case <-q.ready:
		case <-q.closed:
		case <-ctx.Done():
			return Attempt{}, ctx.Err()
		}
	}
}

// next returns the entry that a pop would take, or nil.
func (q *Queue) next() *entry {
	if e := q.active.top(); e != nil || !q.opts.PopFromBackoff {
		return e
	}
	return q.backoff.top()
}

func (q *Queue) tryPop() (attempt Attempt, ok bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	e := q.next()
	if e == nil {
		return attempt, false
	}
	q.move(e, InFlight, podPopped)
	q.counts.pops++
	for _, p := range e.pods {
		p.rejectors, p.urgent = 0, 0
		p.attempts++
		q.flights[p.object.UID] = &flight{pod: p, since: q.newest}
		attempt.Pods = append(attempt.Pods, p.object)
	}
	if g := e.pods[0].group; g != nil {
		attempt.Groups = q.openGroup(q.rootOf(g))
		attempt.Group = attempt.Groups[0].Key
	}
	return attempt, true
}

// land ends the open attempt of a pod, and returns it.
func (q *Queue) land(uid types.UID) (*flight, error) {
	f := q.flights[uid]
	if f == nil {
		return nil, fmt.Errorf("the pod with UID %s has no open attempt", uid)
	}
	delete(q.flights, uid)
	return f, nil
}

// Done ends a pod's attempt and forgets the pod, unless the queue has already seen it bound.
func (q *Queue) Done(uid types.UID) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if f, err := q.land(uid); err == nil && f.pod.place == InFlight {
		q.remove(f.pod)
	}
}

// Fail ends a pod's attempt and requeues the pod, unless it was deleted or bound meanwhile.
// If Fail returns an error, it has changed nothing.
func (q *Queue) Fail(uid types.UID, failure Failure) error {
	urgent, err := q.pluginsNamed(failure.Pending)
	if err != nil {
		return err
	}
	rejectors, err := q.pluginsNamed(slices.Concat(failure.Plugins, failure.Pending))
	if err != nil {
		return err
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	f, err := q.land(uid)
	if err != nil || f.pod.place != InFlight {
		return err
	}
	rejectors, urgent = rejectors&f.pod.plugins, urgent&f.pod.plugins
	f.pod.rejectors, f.pod.urgent = rejectors, urgent
	q.requeue(f.pod, q.urgeInFlight(f))
	return nil
}

// requeue puts a failed pod back in the queue. After an error the pod is not parked, because no plugin could wake it.
func (q *Queue) requeue(p *pod, u urge) {
	if p.group != nil {
		q.join(p, attemptFailed)
		return
	}
	erred := p.rejectors == 0
	q.backOff(p.entry, erred)
	switch {
	case erred:
		q.wake(p.entry, afterBackoff, attemptFailed)
	case u == stay:
		q.move(p.entry, Unschedulable, attemptFailed)
	default:
		q.wake(p.entry, u, attemptFailed)
	}
}
