package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// stalledWrite reports a failed binding, and has yet to reach the API server.
type stalledWrite struct {
	name string
	uid  int64
	// outdated says that the pod has been assumed again, so that the write must change nothing.
	outdated bool
}

func (c *cluster) stalledAt(name string) int {
	return slices.IndexFunc(c.stalled, func(w stalledWrite) bool { return w.name == name })
}

// canStall keeps the failure from meeting a pop that waits, since the two would run at once.
func (m *Model) canStall(step *trace.Step) bool {
	return m.canBind(step) && !m.canLand(step) && m.popper == idle
}

// stall fails a binding. The pod's status stays as it is.
func (m *Model) stall(step *trace.Step) {
	p := m.byName[step.Pod]
	m.failBinding(p)
	m.cluster.stalled = append(slices.Clip(m.cluster.stalled), stalledWrite{name: p.name, uid: p.uid})
}

// outdate notes that a pod has a binding again.
func (m *Model) outdate(p *pod) {
	if i := m.cluster.stalledAt(p.name); i >= 0 {
		m.cluster.stalled = slices.Clone(m.cluster.stalled)
		m.cluster.stalled[i].outdated = true
	}
}

func (m *Model) canLand(step *trace.Step) bool { return m.cluster.stalledAt(step.Pod) >= 0 }

// land clears the pod's published node, unless the write has come too late.
func (m *Model) land(step *trace.Step) {
	i := m.cluster.stalledAt(step.Pod)
	write := m.cluster.stalled[i]
	m.cluster.stalled = slices.Delete(slices.Clone(m.cluster.stalled), i, i+1)
	if p := m.byName[write.name]; p != nil && p.uid == write.uid && !write.outdated {
		m.reportFailure(p, !m.keepsPublished(0))
	}
}
