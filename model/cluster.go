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
	// generation counts the adds and updates of this name; uid is its value at the pod's creation.
	generation, uid int64
	// A pod is withdrawn once it is no longer the scheduler's business, whether or not it still exists.
	exists, withdrawn bool
	priority          int32
	secondProfile     bool
	created           time.Duration
	// labels and tolerations count the changes to each.
	labels, tolerations        int
	schedulingGates, holdLabel bool
	// published is status.nominatedNodeName; node is spec.nodeName.
	published, node string
}

func (o object) awaitsNode() bool { return o.exists && !o.withdrawn && o.node == "" }

// cluster is the world outside the queue.
type cluster struct {
	objects   map[string]object
	overQuota map[string]bool
	// While the watch lags, writes wait in backlog.
	lagging bool
	backlog []object
	// stalled holds the writes that are on their way. Clones share it.
	stalled []stalledWrite
}

// holds reports whether the pod of which o is a version still exists.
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

// edit writes a pod's next version, which is the first if the pod does not exist.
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
		o.published = step.Node
	}
	m.write(o)
}

func (m *Model) canDelete(step *trace.Step) bool { return m.cluster.objects[step.Pod].exists }

func (m *Model) delete(step *trace.Step) {
	m.erase(step.Pod)
	m.announceRoom()
}

// erase takes a pod's object out of the cluster.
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
	m.announceRoom()
}

// announceRoom tells the other pods that one has left, in a queue that does so.
func (m *Model) announceRoom() {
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

// restart forgets all that the queue held, and delivers every pod again, oldest first.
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
