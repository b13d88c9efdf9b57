package impl

import (
	"fmt"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Nominate sets the nominated node of a pod that is queued or in flight. An empty node clears the nomination.
func (q *Queue) Nominate(object *v1.Pod, node string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p := q.find(object); p != nil && p.place != Assumed && p.place != Bound {
		q.reserve(p, node)
	}
}

// Assume ends a pod's attempt with success.
// The pod is assumed on the node until [Queue.Set] sees it bound or [Queue.BindingFailed] is called.
func (q *Queue) Assume(uid types.UID, node string) error {
	object, err := q.assume(uid, node)
	q.publish(object, node)
	return err
}

// assume is the locked part of Assume. It returns the pod if its status.nominatedNodeName must be written, and otherwise nil.
func (q *Queue) assume(uid types.UID, node string) (*v1.Pod, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	f, err := q.land(uid)
	if err != nil || f.pod.place != InFlight {
		return nil, err
	}
	q.settle(f.pod, Assumed, node)
	if !q.opts.PublishAssumed {
		return nil, nil
	}
	return f.pod.setPublished(node), nil
}

// BindingFailed takes an assumed pod off its node, and backs it off as if its attempt had failed with an error.
func (q *Queue) BindingFailed(object *v1.Pod) error {
	object, err := q.unassume(object)
	q.publish(object, "")
	return err
}

// unassume is the locked part of BindingFailed. It returns the pod if its status.nominatedNodeName must be cleared.
func (q *Queue) unassume(object *v1.Pod) (*v1.Pod, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := q.find(object)
	if p == nil || p.place == Bound {
		return nil, nil
	}
	if p.place != Assumed {
		return nil, fmt.Errorf("pod %s is %s, not assumed", keyOf(object), p.place)
	}
	q.reserve(p, "")
	q.requeue(p, afterBackoff)
	return p.setPublished(""), nil
}

// setPublished records the pod's new status.nominatedNodeName. It returns the pod if the value changed, and otherwise nil.
func (p *pod) setPublished(node string) *v1.Pod {
	if p.published == node {
		return nil
	}
	p.published = node
	return p.object
}

// publish writes status.nominatedNodeName. Call it without the lock, because it talks to the API server.
func (q *Queue) publish(object *v1.Pod, node string) {
	if object != nil && q.opts.Publish != nil {
		q.opts.Publish(object, node)
	}
}

// settle makes a pod assumed or bound.
func (q *Queue) settle(p *pod, place Place, node string) {
	if place == Bound {
		q.leaveGroup(p)
	}
	q.move(p.entry, place, podUpdated)
	q.reserve(p, node)
}

// reserve counts a pod on a node. One field holds the node of a nominated, assumed or bound pod, so no pod is counted twice.
func (q *Queue) reserve(p *pod, node string) {
	if p.node == node {
		return
	}
	if p.node != "" {
		defer q.notify(Event{NodeFreed, &p.object.ObjectMeta}, anyPod)
	}
	if delete(q.nodes[p.node], p); len(q.nodes[p.node]) == 0 {
		delete(q.nodes, p.node)
	}
	if p.node = node; node == "" {
		return
	}
	if q.nodes[node] == nil {
		q.nodes[node] = map[*pod]bool{}
	}
	q.nodes[node][p] = true
}
