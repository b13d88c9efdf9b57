package impl

import v1 "k8s.io/api/core/v1"

// Status says where one pod is.
type Status struct {
	Pod   *v1.Pod
	Place Place
	// Gate is the plugin that holds a gated pod.
	Gate string
	// Node is the one that an assumed or bound pod is on, or that any other is nominated to.
	Node string
}

// List returns every pod that is in a pool or on a node, in no order.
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
		for _, p := range g.loose {
			list = append(list, q.status(p))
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

// InFlight returns the pod of each open attempt, in no order.
func (q *Queue) InFlight() (pods []*v1.Pod) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, f := range q.flights {
		pods = append(pods, f.pod.object)
	}
	return pods
}

// OnNode returns, each once, the pods that are nominated to, assumed on or bound to a node.
func (q *Queue) OnNode(node string) (list []Status) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for p := range q.nodes[node] {
		list = append(list, q.status(p))
	}
	return list
}

func (q *Queue) status(p *pod) Status {
	s := Status{Pod: p.object, Place: p.place, Node: p.node}
	if p.place == Gated {
		for i := range p.gate.all() {
			s.Gate = q.opts.Plugins[i].Name
		}
	}
	return s
}
