package impl

import (
	"slices"

	"k8s.io/apimachinery/pkg/types"
)

// Group is the object of a pod group. The members of all the groups under one root are scheduled together.
type Group struct {
	Key types.NamespacedName
	// A composite group holds other groups, and no pods. It may have the name of one that does.
	Composite bool
	// Parent names the composite group that holds this one, or is empty for a root.
	Parent string
	// Priority counts only for a root.
	Priority   int32
	Generation int64
}

type groupKey struct {
	types.NamespacedName
	composite bool
}

// group is kept while its object exists, its attempt is open, or it has members or children.
type group struct {
	key          groupKey
	object       Group
	exists, open bool
	parent       *group
	children     []*group
	members      []*pod
	// entry holds the members that wait together, if this is their root.
	entry entry
}

// AddGroup makes a group with no parent known, so that its members can be scheduled.
func (q *Queue) AddGroup(key types.NamespacedName, priority int32) {
	q.SetGroup(Group{Key: key, Priority: priority})
}

// SetGroup makes a group known, or takes a newer version of it. Its parent and its priority cannot change.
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

// DeleteGroup makes a group's waiting members incomplete.
func (q *Queue) DeleteGroup(key types.NamespacedName) { q.deleteGroup(groupKey{key, false}) }

// DeleteComposite does the same for all the groups below a composite one.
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

// rootOf returns nil if a group on the way up does not exist, or if the way is a cycle.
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

// tree returns a group and all below it. It must have a root, so that there is no cycle.
func (g *group) tree() []*group {
	all := []*group{g}
	for _, child := range g.children {
		all = append(all, child.tree()...)
	}
	return all
}

// waitingIn returns the members of a tree that are in one of some pools.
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
