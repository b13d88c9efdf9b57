package model

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/queueconform/queueconform/trace"
)

// Groups form trees, whose leaves hold pods and whose inner nodes are composite groups. Most trees are a single PodGroup.
// All queued members of one tree share one entry.

// Group is one version of a PodGroup or CompositePodGroup object.
type Group struct {
	// Name is unique only together with Composite: a CompositePodGroup and a PodGroup may have the same name.
	Name      string
	Composite bool
	// Parent names the composite group that holds this group, or is empty for a root.
	Parent   string
	Priority int32
	// Generation counts the updates since the object was added.
	Generation int64
}

// groupKey identifies a group. The zero value means no group.
type groupKey struct {
	name      string
	composite bool
}

func keyOf(step *trace.Step) groupKey {
	return groupKey{step.Group, step.Op == trace.AddComposite || step.Op == trace.UpdateComposite || step.Op == trace.DeleteComposite}
}

// forest holds the groups whose objects exist.
type forest map[groupKey]Group

// rootOf returns the root of a group's tree. It returns the zero key if the group or an ancestor is missing, or on a cycle.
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

// addGroup creates a group. Incomplete members whose chain of groups now reaches a root join that root's entry.
func (m *Model) addGroup(step *trace.Step) {
	key := keyOf(step)
	m.groups.forest[key] = Group{Name: key.name, Composite: key.composite, Parent: step.Parent, Priority: step.Priority}
	m.findRoots()
	if root := m.groups.forest.rootOf(key); root != (groupKey{}) {
		m.admitIncomplete(root)
	}
}

func (m *Model) updateGroup(step *trace.Step) {
	group := m.groups.forest[keyOf(step)]
	group.Generation++
	m.groups.forest[keyOf(step)] = group
}

// deleteGroup makes the queued members below a group incomplete. For the rest of the entry, it is as if they were deleted.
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

// OpenTree returns all groups of the tree whose attempt is open, sorted by [Group.String].
func (m *Model) OpenTree() (tree []Group) {
	for key, group := range m.groups.forest {
		if m.groups.attempting() && m.groups.forest.rootOf(key) == m.groups.open {
			tree = append(tree, group)
		}
	}
	slices.SortFunc(tree, func(a, b Group) int { return cmp.Compare(a.String(), b.String()) })
	return tree
}

// String describes the group, as in "group g parent=p updates=1".
func (g Group) String() string {
	step := trace.Step{Op: trace.AddGroup, Group: g.Name, Parent: g.Parent, Priority: g.Priority}
	if g.Composite {
		step.Op = trace.AddComposite
	}
	return fmt.Sprintf("%s updates=%d", strings.TrimPrefix(step.String(), "add-"), g.Generation)
}
