package model

import (
	"time"

	"github.com/queueconform/queueconform/internal/condition"
	"github.com/queueconform/queueconform/trace"
)

// object is one version of a pod, as the API server holds it.
type object struct {
	name, group string
	// generation counts the steps that wrote to this name; uid is its value at the pod's creation.
	generation, uid   int64
	exists, withdrawn bool
	priority          int32
	created           time.Duration
	// labels and tolerations count the changes to each.
	labels, tolerations int
	gates, hold         bool
	// published is status.nominatedNodeName; node is spec.nodeName.
	published, node string
}

// cluster is the world outside the queue.
type cluster struct {
	objects   map[string]object
	overQuota map[string]bool
	// While the watch lags, writes wait in backlog.
	lagging bool
	backlog []object
}

// holds reports whether the pod of which o is a version still exists.
func (c *cluster) holds(o object) bool {
	current := c.objects[o.name]
	return current.exists && current.uid == o.uid
}

func (c *cluster) accepts(step trace.Step) bool {
	if step.Op == trace.Gate || step.Op == trace.Ungate {
		return c.overQuota[step.Pod] == (step.Op == trace.Ungate)
	}
	o := c.objects[step.Pod]
	schedulable := !o.withdrawn && o.node == ""
	switch step.Op {
	case trace.Add:
		return !o.exists
	case trace.Update:
		return !o.exists || schedulable
	case trace.Withdraw:
		return o.exists && schedulable
	default:
		return o.exists
	}
}

// edited returns the version that an add, update, delete or withdraw writes.
func (c *cluster) edited(step trace.Step) object {
	o := c.objects[step.Pod]
	if step.Op == trace.Delete || step.Op == trace.Withdraw {
		o.exists, o.withdrawn = step.Op == trace.Withdraw, true
		return o
	}
	o.generation++
	if !o.exists {
		o = object{
			name: step.Pod, group: step.Group, priority: step.Priority,
			generation: o.generation, uid: o.generation, exists: true,
		}
	}
	if step.Changes.Has(trace.Label) {
		o.labels++
	}
	if step.Changes.Has(trace.Toleration) {
		o.tolerations++
	}
	if step.Changes.Has(trace.Gates | trace.DropGates) {
		o.gates = step.Changes.Has(trace.Gates)
	}
	if step.Changes.Has(trace.Hold | trace.Unhold) {
		o.hold = step.Changes.Has(trace.Hold)
	}
	if step.Changes.Has(trace.Nominated) {
		o.published = step.Node
	}
	return o
}

// write stores a version and, unless the watch lags, delivers it to the queue.
func (m *Model) write(o object) {
	if o.exists && !m.cluster.holds(o) {
		o.created = m.now
	}
	m.cluster.objects[o.name] = o
	if m.cluster.lagging {
		m.cluster.backlog = append(m.cluster.backlog, o)
		return
	}
	m.deliver(o)
}

func (m *Model) catchUp() {
	for _, o := range m.cluster.backlog {
		m.reach(condition.LateWrite)
		m.deliver(o)
	}
	m.cluster.lagging, m.cluster.backlog = false, nil
}

func (m *Model) deliver(o object) {
	p := m.byName[o.name]
	switch {
	case o.withdrawn && p != nil:
		m.remove(p)
	case o.withdrawn:
	case p == nil:
		m.add(o)
	default:
		m.update(p, o)
	}
}
