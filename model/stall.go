package model

import (
	"slices"

	"github.com/queueconform/queueconform/trace"
)

// stalledWrite is the status write for a failed binding, held back on its way to the API server.
type stalledWrite struct {
	name string
	uid  int64
	// outdated says that the pod has been assumed again since, so the write must change nothing.
	outdated bool
}

func (c *cluster) stalledAt(name string) int {
	return slices.IndexFunc(c.stalled, func(w stalledWrite) bool { return w.name == name })
}

// canStall is false while a pop is waiting, because the failed binding and the pop would run concurrently.
func (m *Model) canStall(step *trace.Step) bool {
	return m.canBind(step) && !m.canLand(step) && m.popper == idle
}

// stall fails a binding, but does not write the pod's status yet.
func (m *Model) stall(step *trace.Step) {
	p := m.byName[step.Pod]
	m.failBinding(p)
	m.cluster.stalled = append(slices.Clip(m.cluster.stalled), stalledWrite{name: p.name, uid: p.uid})
}

// outdateStalledWrite marks the stalled write of p as outdated, if there is one. It is called when p is assumed again.
func (m *Model) outdateStalledWrite(p *pod) {
	if i := m.cluster.stalledAt(p.name); i >= 0 {
		m.cluster.stalled = slices.Clone(m.cluster.stalled)
		m.cluster.stalled[i].outdated = true
	}
}

func (m *Model) canLand(step *trace.Step) bool { return m.cluster.stalledAt(step.Pod) >= 0 }

// land applies a stalled status write, unless the pod has been replaced or assumed again since.
func (m *Model) land(step *trace.Step) {
	i := m.cluster.stalledAt(step.Pod)
	write := m.cluster.stalled[i]
	m.cluster.stalled = slices.Delete(slices.Clone(m.cluster.stalled), i, i+1)
	if p := m.byName[write.name]; p != nil && p.uid == write.uid && !write.outdated {
		m.reportFailure(p, !m.keepsNominatedNodeName(0))
	}
}
