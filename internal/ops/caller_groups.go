package ops

import (
	"cmp"
	"maps"
	"slices"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// groupStore holds the object of each group that exists.
type groupStore map[groupKey]target.Group

type groupKey struct {
	name      string
	composite bool
}

// add creates the group that a step describes.
func (g groupStore) add(step trace.Step, composite bool) target.Group {
	group := target.Group{Name: step.Group, Composite: composite, Parent: step.Parent, Priority: step.Priority}
	g[groupKey{step.Group, composite}] = group
	return group
}

// update increments a group's generation, and returns the new version.
func (g groupStore) update(name string, composite bool) target.Group {
	group := g[groupKey{name, composite}]
	group.Generation++
	g[groupKey{name, composite}] = group
	return group
}

// delete deletes a group, and returns its last version.
func (g groupStore) delete(name string, composite bool) target.Group {
	defer delete(g, groupKey{name, composite})
	return g[groupKey{name, composite}]
}

func (g groupStore) sorted() []target.Group {
	return slices.SortedFunc(maps.Values(g), func(a, b target.Group) int { return cmp.Compare(a.String(), b.String()) })
}

// addGroup tells the queue about a group that is new to the queue.
func (c *Caller) addGroup(group target.Group) error {
	if nested(group) {
		return c.Queue.(target.Composer).AddNested(group)
	}
	err := c.Queue.(target.Grouper).AddGroup(group.Name, group.Priority)
	if err == nil && group.Generation > 0 { // After a restart, a new queue can be given a group that has been updated.
		return c.Queue.(target.GroupUpdater).UpdateGroup(group)
	}
	return err
}

// deleteGroup tells the queue that a group has been deleted.
func (c *Caller) deleteGroup(group target.Group) error {
	if nested(group) {
		return c.Queue.(target.Composer).DeleteNested(group)
	}
	return c.Queue.(target.Grouper).DeleteGroup(group.Name)
}

func nested(group target.Group) bool { return group.Composite || group.Parent != "" }
