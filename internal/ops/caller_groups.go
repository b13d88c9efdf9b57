package ops

import (
	"cmp"
	"maps"
	"slices"

	"github.com/queueconform/queueconform/target"
	"github.com/queueconform/queueconform/trace"
)

// Groups holds the object of each group that exists.
type Groups map[groupKey]target.Group

type groupKey struct {
	name      string
	composite bool
}

// Add creates the group of a step.
func (g Groups) Add(step trace.Step, composite bool) target.Group {
	group := target.Group{Name: step.Group, Composite: composite, Parent: step.Parent, Priority: step.Priority}
	g[groupKey{step.Group, composite}] = group
	return group
}

// Update writes a group's next version.
func (g Groups) Update(name string, composite bool) target.Group {
	group := g[groupKey{name, composite}]
	group.Generation++
	g[groupKey{name, composite}] = group
	return group
}

// Delete returns a group's last version.
func (g Groups) Delete(name string, composite bool) target.Group {
	defer delete(g, groupKey{name, composite})
	return g[groupKey{name, composite}]
}

func (g Groups) sorted() []target.Group {
	return slices.SortedFunc(maps.Values(g), func(a, b target.Group) int { return cmp.Compare(a.String(), b.String()) })
}

// AddGroup tells the queue of a group that it does not know.
func (c *Caller) AddGroup(group target.Group) error {
	if nested(group) {
		return c.Queue.(target.Composer).AddNested(group)
	}
	err := c.Queue.(target.Grouper).AddGroup(group.Name, group.Priority)
	if err == nil && group.Generation > 0 { // After a restart.
		return c.Queue.(target.GroupUpdater).UpdateGroup(group)
	}
	return err
}

// DeleteGroup tells the queue that a group is gone.
func (c *Caller) DeleteGroup(group target.Group) error {
	if nested(group) {
		return c.Queue.(target.Composer).DeleteNested(group)
	}
	return c.Queue.(target.Grouper).DeleteGroup(group.Name)
}

func nested(group target.Group) bool { return group.Composite || group.Parent != "" }
