package impl

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Group is a PodGroup or CompositePodGroup object. The members of all groups under one root are scheduled together.
type Group struct {
	Key types.NamespacedName
	// Composite says that the group holds other groups instead of pods. It may have the same name as a group of pods.
	Composite bool
	// Parent names the composite group that holds this group, or is empty for a root.
	Parent string
	// Priority is used only if the group is a root.
	Priority   int32
	Generation int64
}

type groupKey struct {
	types.NamespacedName
	composite bool
}

// group is the queue's record of a group. It is kept while the object exists, its attempt is open, or it has members or children.
type group struct {
	key          groupKey
	object       Group
	exists, open bool
	parent       *group
	children     []*group
	members      []*pod
	// entry holds the queued members of the whole tree. Only a root uses it.
	entry entry
}

// AddGroup adds a group that has no parent, so that its members can be scheduled.
func (q *Queue) AddGroup(key types.NamespacedName, priority int32) {
	q.SetGroup(Group{Key: key, Priority: priority})
}

// SetGroup adds a group, or updates it to a newer version. An update cannot change the parent or the priority.
func (q *Queue) SetGroup(object Group) {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.group(groupKey{object.Key, object.Composite})
	if g.exists {
		g.object.Generation = max(g.object.Generation, object.Generation)
		return
	}
	g.object, g.exists = object, true
	if object.Parent != "" {
		g.parent = q.group(groupKey{types.NamespacedName{Namespace: object.Key.Namespace, Name: object.Parent}, true})
		g.parent.children = append(g.parent.children, g)
	}
	if root := q.rootOf(g); root != nil {
		q.takeIn(root, g.waitingIn(Incomplete), groupChanged)
	}
}

// DeleteGroup deletes a group. Its queued members become incomplete.
func (q *Queue) DeleteGroup(key types.NamespacedName) { q.deleteGroup(groupKey{key, false}) }

// DeleteComposite deletes a composite group. The queued members of all groups below it become incomplete.
func (q *Queue) DeleteComposite(key types.NamespacedName) { q.deleteGroup(groupKey{key, true}) }

func (q *Queue) deleteGroup(key groupKey) {
	q.mu.Lock()
	defer q.mu.Unlock()
	g := q.group(key)
	if root := q.rootOf(g); root != nil {
		q.uproot(root, g)
	}
	if parent := g.parent; parent != nil {
		parent.children = slices.DeleteFunc(parent.children, func(child *group) bool { return child == g })
		q.forgetIfUnused(parent)
	}
	g.exists, g.parent = false, nil
	q.forgetIfUnused(g)
}

func (q *Queue) group(key groupKey) *group {
	if q.groups[key] == nil {
		q.groups[key] = &group{key: key}
	}
	return q.groups[key]
}

func (q *Queue) forgetIfUnused(g *group) {
	if !g.exists && !g.open && len(g.members)+len(g.children) == 0 {
		delete(q.groups, g.key)
	}
}

// rootOf returns the root of g's tree. It returns nil if g or an ancestor does not exist, or if the parents form a cycle.
func (q *Queue) rootOf(g *group) *group {
	for range len(q.groups) {
		switch {
		case !g.exists:
			return nil
		case g.parent == nil:
			return g
		}
		g = g.parent
	}
	return nil
}

// tree returns g and all groups below it. g must have a root, because a cycle would recurse forever.
func (g *group) tree() []*group {
	all := []*group{g}
	for _, child := range g.children {
		all = append(all, child.tree()...)
	}
	return all
}

// waitingIn returns the members of g and of the groups below it that are in any of the given pools.
func (g *group) waitingIn(pools ...Place) (pods []*pod) {
	for _, leaf := range g.tree() {
		for _, p := range leaf.members {
			if slices.Contains(pools, p.place) {
				pods = append(pods, p)
			}
		}
	}
	return pods
}
