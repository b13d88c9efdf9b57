package model

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/queueconform/queueconform/trace"
)

// object is one version of a pod, as the API server holds it.
type object struct {
	name, group string
	// generation counts the adds and updates under this name. uid is the generation at which this pod was created.
	generation, uid int64
	// withdrawn says that the pod must no longer be scheduled. It is set by a withdraw step and by deletion.
	exists, withdrawn bool
	priority          int32
	secondProfile     bool
	created           time.Duration
	// labels and tolerations count how often the pod's labels and tolerations have changed.
	labels, tolerations        int
	schedulingGates, holdLabel bool
	// node is spec.nodeName.
	nominatedNodeName, node string
}

func (o object) awaitsNode() bool { return o.exists && !o.withdrawn && o.node == "" }

// cluster is the state outside the queue: the API server, the pod watch and the quota gate.
type cluster struct {
	objects   map[string]object
	overQuota map[string]bool
	// While the watch is lagging, backlog holds the versions that have been written but not delivered.
	lagging bool
	backlog []object
	// stalled holds the status writes that have not reached the API server yet. Clones of the model share the slice.
	stalled []stalledWrite
}

// holds reports whether the pod that o is a version of still exists, and has not been replaced by a pod of the same name.
func (c *cluster) holds(o object) bool {
	current := c.objects[o.name]
	return current.exists && current.uid == o.uid
}

func (c *cluster) equal(other *cluster) bool {
	return maps.Equal(c.objects, other.objects) && maps.Equal(c.overQuota, other.overQuota) &&
		c.lagging == other.lagging && slices.Equal(c.backlog, other.backlog) && slices.Equal(c.stalled, other.stalled)
}

func (m *Model) canCreate(step *trace.Step) bool { return !m.cluster.objects[step.Pod].exists }

func (m *Model) canEdit(step *trace.Step) bool {
	o := m.cluster.objects[step.Pod]
	return !o.exists || o.awaitsNode()
}

// edit handles an add or update step. It writes the pod's next version, and creates the pod if it does not exist.
func (m *Model) edit(step *trace.Step) {
	o := m.cluster.objects[step.Pod]
	o.generation++
	if !o.exists {
		o = object{
			name: step.Pod, group: step.Group, priority: step.Priority, secondProfile: step.SecondProfile,
			generation: o.generation, uid: o.generation, exists: true, created: m.now,
		}
	}
	if step.SetsPriority {
		o.priority = step.Priority
	}
	if step.Changes.Has(trace.Label) {
		o.labels++
	}
	if step.Changes.Has(trace.Toleration) {
		o.tolerations++
	}
	if step.Changes.Has(trace.Gates | trace.DropGates) {
		o.schedulingGates = step.Changes.Has(trace.Gates)
	}
	if step.Changes.Has(trace.Hold | trace.Unhold) {
		o.holdLabel = step.Changes.Has(trace.Hold)
	}
	if step.Changes.Has(trace.Nominated) {
		o.nominatedNodeName = step.Node
	}
	m.write(o)
}

func (m *Model) canDelete(step *trace.Step) bool { return m.cluster.objects[step.Pod].exists }

func (m *Model) delete(step *trace.Step) {
	m.erase(step.Pod)
	m.wakeOnDelete()
}

// erase deletes a pod from the API server.
func (m *Model) erase(name string) {
	o := m.cluster.objects[name]
	o.exists, o.withdrawn = false, true
	m.write(o)
}

func (m *Model) canWithdraw(step *trace.Step) bool { return m.cluster.objects[step.Pod].awaitsNode() }

func (m *Model) withdraw(step *trace.Step) {
	o := m.cluster.objects[step.Pod]
	o.withdrawn = true
	m.write(o)
	m.wakeOnDelete()
}

// wakeOnDelete raises a node event after a delete or withdraw step, if the queue has the trait DeleteWakes.
func (m *Model) wakeOnDelete() {
	if m.traits.DeleteWakes {
		m.event(&trace.Step{Op: trace.Event, Trigger: trace.NodeEvent})
	}
}

// write stores a version and, unless the watch lags, delivers it to the queue.
func (m *Model) write(o object) {
	m.cluster.objects[o.name] = o
	if m.cluster.lagging {
		m.cluster.backlog = append(m.cluster.backlog, o)
		return
	}
	m.deliver(o)
}

func (m *Model) canLag(*trace.Step) bool { return !m.cluster.lagging && m.popper == idle }

func (m *Model) lag(*trace.Step) { m.cluster.lagging = true }

func (m *Model) canCatchUp(*trace.Step) bool { return m.cluster.lagging }

func (m *Model) catchUp(*trace.Step) {
	for _, o := range m.cluster.backlog {
		m.deliver(o)
	}
	m.cluster.lagging, m.cluster.backlog = false, nil
}

// restart empties the queue and then delivers every pod again, oldest first.
func (m *Model) restart(*trace.Step) {
	m.pods, m.attempts, m.popper = nil, nil, idle
	clear(m.byName)
	m.groups.open = groupKey{}
	m.cluster.lagging, m.cluster.backlog, m.cluster.stalled = false, nil, nil
	oldestFirst := func(a, b object) int {
		return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.name, b.name))
	}
	objects := slices.AppendSeq(make([]object, 0, len(m.cluster.objects)), maps.Values(m.cluster.objects))
	slices.SortFunc(objects, oldestFirst)
	members := map[groupKey][]*pod{}
	for _, o := range objects {
		if root := m.groups.forest.rootOf(groupKey{name: o.group}); o.awaitsNode() && root != (groupKey{}) {
			members[root] = append(members[root], m.newPod(o))
		} else {
			m.deliver(o)
		}
	}
	for _, entry := range members {
		m.joinInTurn(entry)
	}
}
