package impl

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Result is how a group's attempt ended.
type Result uint8

// The results of a group's attempt.
const (
	Scheduled Result = iota
	Rejected
	Erred
)

// EndGroup ends a group's attempt, and requeues the members that failed or were added during it.
// They go to active after a success, and otherwise to backoff.
func (q *Queue) EndGroup(key types.NamespacedName, result Result) error {
	return q.endGroup(groupKey{key, false}, result)
}

// EndComposite is like [Queue.EndGroup], for a composite group.
func (q *Queue) EndComposite(key types.NamespacedName, result Result) error {
	return q.endGroup(groupKey{key, true}, result)
}

func (q *Queue) endGroup(key groupKey, result Result) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.groups[key]
	if g == nil || !g.open {
		return fmt.Errorf("group %s has no open attempt", key)
	}
	g.open = false
	defer q.forgetIfUnused(g)
	if q.rootOf(g) != g {
		return nil
	}
	pending := g.waitingIn(Pending)
	if len(pending) == 0 || result == Scheduled {
		q.takeIn(g, pending, groupChanged)
		return nil
	}
	g.gather(pending)
	q.backOff(&g.entry, result == Erred)
	q.wake(&g.entry, afterBackoff, attemptFailed)
	return nil
}

// enrol makes a new pod a member of its group, if it has one.
func (q *Queue) enrol(p *pod) {
	if q.opts.GroupOf == nil || q.opts.GroupOf(p.object) == "" {
		return
	}
	p.group = q.group(groupKey{NamespacedName: types.NamespacedName{Namespace: p.object.Namespace, Name: q.opts.GroupOf(p.object)}})
	p.group.members = append(p.group.members, p)
}

// join queues a member that was added or that failed.
func (q *Queue) join(p *pod, why EventKind) {
	if root := q.rootOf(p.group); root != nil {
		q.takeIn(root, []*pod{p}, why)
	} else {
		q.move(p.entry, Incomplete, why)
	}
}

// takeIn adds members to their root's entry, or makes them pending if the root's attempt is open.
func (q *Queue) takeIn(root *group, pods []*pod, why EventKind) {
	switch {
	case len(pods) == 0:
	case root.open:
		for _, p := range pods {
			q.move(p.entry, Pending, why)
		}
	case len(root.entry.pods) == 0:
		root.entry = entry{stamp: q.now()}
		root.gather(pods)
		q.admit(&root.entry, Active, why)
	default:
		root.gather(pods)
		q.resettle(&root.entry, why)
	}
}

// gather adds members to g's entry. The caller must then call move for the entry, to update the heaps and the gauges.
func (g *group) gather(pods []*pod) {
	for _, p := range pods {
		p.entry = &g.entry
	}
	g.entry.pods, g.entry.priority = append(g.entry.pods, pods...), g.object.Priority
}

// uproot makes the queued members below g incomplete, and removes them from the root's entry.
func (q *Queue) uproot(root, g *group) {
	for _, p := range g.waitingIn(Active, Backoff, Unschedulable, Gated, Pending) {
		p.entry = &p.own
		q.move(p.entry, Incomplete, groupChanged)
	}
	q.shed(&root.entry, groupChanged)
}

// shed removes from a group's entry the members whose entry field no longer points to it.
func (q *Queue) shed(e *entry, why EventKind) {
	before := len(e.pods)
	e.pods = slices.DeleteFunc(e.pods, func(p *pod) bool { return p.entry != e })
	if len(e.pods) < before {
		q.resettle(e, why)
	}
}

// resettle puts an entry back in its pool after its members changed. The gates run again, unless the entry is parked.
func (q *Queue) resettle(e *entry, why EventKind) {
	switch {
	case len(e.pods) == 0:
		q.move(e, gone, why)
	case e.place == Active:
		q.admit(e, Active, why)
	case e.place == Backoff:
		q.wake(e, afterBackoff, why)
	default:
		q.move(e, e.place, why)
	}
}

// openGroup starts the attempt of a root whose entry was popped. It returns the objects of all groups in the tree.
func (q *Queue) openGroup(root *group) (objects []Group) {
	root.open = true
	for _, p := range root.entry.pods {
		p.entry = &p.own
	}
	q.shed(&root.entry, podPopped)
	for _, g := range root.tree() {
		objects = append(objects, g.object)
	}
	return objects
}

// leaveGroup takes a deleted or bound pod out of its group. The caller must then call move for the pod.
func (q *Queue) leaveGroup(p *pod) {
	g, shared := p.group, p.entry
	if g == nil {
		return
	}
	p.entry, p.group = &p.own, nil
	q.shed(shared, podDeleted)
	g.members = slices.DeleteFunc(g.members, func(other *pod) bool { return other == p })
	q.forgetIfUnused(g)
}
