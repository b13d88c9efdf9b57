package model

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// relist ends a lag with only the last version of each pod: first those that are gone, and then the others by name.
func (m *Model) relist(*trace.Step) {
	written := map[string]bool{}
	for _, o := range m.cluster.backlog {
		written[o.name] = true
	}
	m.cluster.lagging, m.cluster.backlog = false, nil
	for _, p := range slices.Clone(m.pods) {
		if !m.cluster.objects[p.name].exists {
			m.remove(p)
			// Its last version was missed, so a scheduler may suppose that it had a node.
			m.offerRoom(p, nobody)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(written)) {
		o, p := m.cluster.objects[name], m.byName[name]
		if p != nil && p.uid != o.uid {
			m.remove(p)
		}
		m.deliver(o)
	}
}
