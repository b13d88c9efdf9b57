package impl

import (
	"fmt"
	"slices"

	v1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// Result is how a group's attempt ended.
type Result uint8

// The results.
const (
	Scheduled Result = iota
	Rejected
	Erred
)

// group is kept while its object exists, its attempt is open or it has members.
type group struct {
	key          types.NamespacedName
	exists, open bool
	priority     int32
	members      int
	// entry holds the members that wait together; loose are those that are incomplete or pending.
	entry entry
	loose []*pod
}

// AddGroup makes a group known, so that its members can be scheduled.
func (q *Queue) AddGroup(key types.NamespacedName, priority int32) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if g := q.group(key); !g.exists {
		g.exists, g.priority = true, priority
		q.regroup(g)
	}
}

// DeleteGroup makes a group's waiting members incomplete.
func (q *Queue) DeleteGroup(key types.NamespacedName) {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.group(key)
	g.exists = false
	g.loose = append(g.loose, q.dissolve(g)...)
	q.regroup(g)
}

// EndGroup closes a group's attempt. The members that failed, or came
// meanwhile, are queued again: at once after success, else after backoff.
func (q *Queue) EndGroup(key types.NamespacedName, result Result) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.groups[key]
	if g == nil || !g.open {
		return fmt.Errorf("group %s has no open attempt", key)
	}
	g.open = false
	if !g.exists || len(g.loose) == 0 || result == Scheduled {
		q.regroup(g)
		return nil
	}
	g.gather()
	q.backOff(&g.entry, result == Erred)
	q.wake(&g.entry, afterBackoff, attemptFailed)
	return nil
}

func (q *Queue) group(key types.NamespacedName) *group {
	if q.groups[key] == nil {
		q.groups[key] = &group{key: key}
	}
	return q.groups[key]
}

// groupOf counts a new pod among the members of its group, if it has one.
func (q *Queue) groupOf(object *v1.Pod) *group {
	if q.opts.GroupOf == nil || q.opts.GroupOf(object) == "" {
		return nil
	}
	g := q.group(types.NamespacedName{Namespace: object.Namespace, Name: q.opts.GroupOf(object)})
	g.members++
	return g
}

// join queues a member that was added or that failed.
func (q *Queue) join(p *pod, why EventKind) {
	g := p.group
	g.loose = append(g.loose, p)
	switch {
	case !g.exists:
		q.move(p.entry, Incomplete, why)
	case g.open:
		q.move(p.entry, Pending, why)
	case len(g.entry.pods) == 0:
		q.regroup(g)
	default:
		g.gather()
		q.resettle(&g.entry, why)
	}
}

// regroup places the loose members of a group that has no entry.
func (q *Queue) regroup(g *group) {
	switch {
	case !g.exists || g.open:
		place := Incomplete
		if g.exists {
			place = Pending
		}
		for _, p := range g.loose {
			q.move(p.entry, place, groupChanged)
		}
	case len(g.loose) > 0:
		g.entry = entry{stamp: q.now()}
		g.gather()
		q.admit(&g.entry, Active, groupChanged)
	}
	q.forgetIfUnused(g)
}

// gather takes the loose members into the entry, which must be moved next.
func (g *group) gather() {
	for _, p := range g.loose {
		p.entry = &g.entry
	}
	g.entry.pods, g.loose = append(g.entry.pods, g.loose...), nil
	g.entry.priority = g.priority
}

// resettle returns an entry whose members changed to its pool, through the gates unless it is parked.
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

// dissolve empties a group's entry and returns the members, each with an entry of its own.
func (q *Queue) dissolve(g *group) []*pod {
	members := g.entry.pods
	for _, p := range members {
		p.entry = &p.own
	}
	g.entry.pods = nil
	q.move(&g.entry, gone, groupChanged)
	return members
}

func (q *Queue) openGroup(g *group) {
	g.open = true
	q.dissolve(g)
}

// leaveGroup takes a pod that is deleted or bound out of its group. The pod must be moved next.
func (q *Queue) leaveGroup(p *pod) {
	g := p.group
	if g == nil {
		return
	}
	isP := func(other *pod) bool { return other == p }
	g.loose = slices.DeleteFunc(g.loose, isP)
	if p.entry == &g.entry {
		g.entry.pods = slices.DeleteFunc(g.entry.pods, isP)
		q.resettle(&g.entry, podDeleted)
	}
	p.entry, p.group = &p.own, nil
	g.members--
	q.forgetIfUnused(g)
}

func (q *Queue) forgetIfUnused(g *group) {
	if !g.exists && !g.open && g.members == 0 {
		delete(q.groups, g.key)
	}
}
