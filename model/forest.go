package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Groups form trees. Pods are members of the leaves, and the others are composite. A group
// with no parent is a root, and most trees are just that. The members of one tree share one entry.

// Group is one version of a group's object.
type Group struct {
	// A composite group holds other groups. It may have the name of one that holds pods.
	Name      string
	Composite bool
	// Parent is the composite group that holds this one, or "".
	Parent   string
	Priority int32
	// Generation counts the updates since the object was added.
	Generation int64
}

// groupKey names a group. The zero key names none.
type groupKey struct {
	name      string
	composite bool
}

func keyOf(step *trace.Step) groupKey {
	return groupKey{step.Group, step.Op == trace.AddComposite || step.Op == trace.UpdateComposite || step.Op == trace.DeleteComposite}
}

// forest holds the groups whose objects exist.
type forest map[groupKey]Group

// rootOf returns the zero key if a group on the way up does not exist, or if the way is a cycle.
func (f forest) rootOf(key groupKey) groupKey {
	for range len(f) {
		group, exists := f[key]
		if !exists {
			break
		}
		if group.Parent == "" {
			return key
		}
		key = groupKey{group.Parent, true}
	}
	return groupKey{}
}

func (m *Model) hasGroup(step *trace.Step) bool {
	_, exists := m.groups.forest[keyOf(step)]
	return exists
}

func (m *Model) lacksGroup(step *trace.Step) bool { return !m.hasGroup(step) }

// addGroup readmits the incomplete members to which the object gives a root.
func (m *Model) addGroup(step *trace.Step) {
	key := keyOf(step)
	m.groups.forest[key] = Group{Name: key.name, Composite: key.composite, Parent: step.Parent, Priority: step.Priority}
	m.findRoots()
	if root := m.groups.forest.rootOf(key); root != (groupKey{}) {
		m.complete(root)
	}
}

// updateGroup moves no pod.
func (m *Model) updateGroup(step *trace.Step) {
	group := m.groups.forest[keyOf(step)]
	group.Generation++
	m.groups.forest[keyOf(step)] = group
}

// deleteGroup makes the waiting members below a group incomplete. They leave the rest of their entry as if they were deleted.
func (m *Model) deleteGroup(step *trace.Step) {
	root := m.groups.forest.rootOf(keyOf(step))
	waiting, before := m.members(root, trace.Place.Queued), len(m.members(root, inEntry))
	delete(m.groups.forest, keyOf(step))
	m.findRoots()
	for _, p := range waiting {
		if !p.rooted() {
			m.moveTo(p, trace.Incomplete)
		}
	}
	rest := m.members(root, inEntry)
	m.leaveEntry(rest, len(rest) < before)
}

func (m *Model) findRoots() {
	for _, p := range m.pods {
		p.root = m.groups.forest.rootOf(groupKey{name: p.group})
	}
}

func (p *pod) rooted() bool { return p.root != groupKey{} }

// OpenTree returns the groups of the tree whose attempt is open, in the order of their text.
func (m *Model) OpenTree() (tree []Group) {
	for key, group := range m.groups.forest {
		if m.groups.attempting() && m.groups.forest.rootOf(key) == m.groups.open {
			tree = append(tree, group)
		}
	}
	slices.SortFunc(tree, func(a, b Group) int { return cmp.Compare(a.String(), b.String()) })
	return tree
}

// String spells the version as the step that added it, and the number of updates since.
func (g Group) String() string {
	step := trace.Step{Op: trace.AddGroup, Group: g.Name, Parent: g.Parent, Priority: g.Priority}
	if g.Composite {
		step.Op = trace.AddComposite
	}
	return fmt.Sprintf("%s updates=%d", strings.TrimPrefix(step.String(), "add-"), g.Generation)
}
