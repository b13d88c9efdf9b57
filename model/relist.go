package model

import (
	"maps"
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// relist ends a lag by delivering only the latest version of each pod: first the deletions, and then the other pods by name.
func (m *Model) relist(*trace.Step) {
	written := map[string]bool{}
	for _, o := range m.cluster.backlog {
		written[o.name] = true
	}
	m.cluster.lagging, m.cluster.backlog = false, nil
	for _, p := range slices.Clone(m.pods) {
		if !m.cluster.objects[p.name].exists {
			m.remove(p)
			// The scheduler missed the pod's last version, so it may act as if the pod had held a node, and send a node-freed event.
			m.raiseNodeFreed(p, nobody)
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
