package impl

import (
	"time"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Status describes one pod that the queue knows.
type Status struct {
	Pod   *v1.Pod
	Place Place
	// Gate names the plugin that holds back a gated pod.
	Gate string
	// Node is the node of an assumed or bound pod. For any other pod, it is the nominated node.
	Node string
	// Attempts counts the pops of the pod. FirstActive is when the pod first entered active, or zero.
	Attempts    int
	FirstActive time.Time
	// Flushed says that the timeout woke the pod.
	Flushed bool
	// Signature is the result of [Options.Sign] for this version of the pod.
	Signature string
}

// Find returns the status of a pod that is in a pool.
func (q *Queue) Find(key types.NamespacedName) (_ Status, found bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if p := q.pods[key]; p != nil && p.place.queued() {
		return q.status(p), true
	}
	return Status{}, false
}

// List returns every pod that is in a pool, assumed or bound, in no particular order.
func (q *Queue) List() []Status {
	q.mu.Lock()
	defer q.mu.Unlock()
	list := make([]Status, 0, len(q.pods))
	for _, h := range []*entryHeap{&q.active, &q.backoff, &q.errorBackoff, &q.parked} {
		for _, e := range h.entries {
			for _, p := range e.pods {
				list = append(list, q.status(p))
			}
		}
	}
	for _, g := range q.groups {
		for _, p := range g.members {
			if p.place == Incomplete || p.place == Pending {
				list = append(list, q.status(p))
			}
		}
	}
	for _, pods := range q.nodes {
		for p := range pods {
			if p.place == Assumed || p.place == Bound {
				list = append(list, q.status(p))
			}
		}
	}
	return list
}

// InFlight returns the pod of each open attempt, in no particular order.
func (q *Queue) InFlight() (pods []*v1.Pod) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, f := range q.flights {
		pods = append(pods, f.pod.object)
	}
	return pods
}

// OnNode returns the pods that are nominated to, assumed on or bound to a node. No pod appears twice.
func (q *Queue) OnNode(node string) (list []Status) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for p := range q.nodes[node] {
		list = append(list, q.status(p))
	}
	return list
}

func (q *Queue) status(p *pod) Status {
	s := Status{
		Pod: p.object, Place: p.place, Node: p.node,
		Attempts: p.attempts, FirstActive: p.firstActive, Flushed: p.entry.flushed, Signature: p.signature,
	}
	if p.place == Gated {
		for i := range p.gate.all() {
			s.Gate = q.opts.Plugins[i].Name
		}
	}
	return s
}
