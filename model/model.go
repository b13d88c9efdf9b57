package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Tick is how far the clock moves after every step, so that stamps never tie.
const Tick = time.Microsecond

// Model is the reference state of one queue. It is not safe for concurrent use.
type Model struct {
	settings       trace.Settings
	traits         Traits
	popFromBackoff bool
	publishesNode  bool

	clock
	closed  bool
	cluster cluster
	// pods are those that the queue has been told of, oldest first.
	pods     []*pod
	byName   map[string]*pod
	attempts []attempt
	popper   popper
	// contended says that the running pop races with other calls, and so may take any pod that is ready.
	contended bool
	groups    groups

	// watcher is for the report of coverage. No rule reads it or writes it.
	watcher watcher
	// step is the one last asked about. The rules get a pointer to it, which spares a copy or an allocation each.
	step trace.Step
	// spare is the buffer that the next change of a pod's states is written to.
	spare states
}

// New returns the model of an empty queue.
func New(settings trace.Settings, features trace.Features, traits Traits) *Model {
	if traits.NoBackoff {
		settings.MaxBackoff = 0
	}
	return &Model{
		settings:       settings,
		traits:         traits,
		popFromBackoff: features[trace.PopFromBackoff],
		publishesNode:  features[trace.PublishNode],
		cluster:        cluster{objects: map[string]object{}, overQuota: map[string]bool{}},
		byName:         map[string]*pod{},
		groups:         groups{forest: forest{}},
	}
}

// Applies reports whether a scheduler could take the step now. One that does not apply does nothing.
func (m *Model) Applies(step trace.Step) bool {
	m.step = step
	return !m.closed && meaningOf(step.Op).applies(m, &m.step)
}

// Apply takes a step, if it applies. It does not move the clock, even for an
// advance: see [Model.Advance]. A pop only starts: see [Model.Popped].
func (m *Model) Apply(step trace.Step) {
	m.lastStep = m.now
	if m.Applies(step) {
		m.watcher.step(m, &m.step, func() { meaningOf(step.Op).apply(m, &m.step) })
	}
}

// Advance moves the clock. Timers that may have fired add possible states, and
// those that must have fired take states away.
func (m *Model) Advance(d time.Duration) {
	m.watcher.time(m, d, func() {
		m.tolerateTimers(d)
		m.requireTimers()
	})
}

// Popped ends the running pop with the pods that it returned: one, a group's
// members, or none if the queue does not block. It objects if no conforming
// queue could have returned them.
func (m *Model) Popped(versions []Version) *Mismatch {
	if len(versions) == 0 {
		m.popper = idle
		return nil
	}
	pods, objection := m.checkPop(versions)
	if objection != nil {
		return objection
	}
	m.watcher.pop(m, pods)
	m.take(pods)
	return nil
}

// Fits says whether an assume step finds room on its node. Where it finds none, the attempt
// fails as if the fit plugin had rejected the pod. A step that does not apply needs no room.
func (m *Model) Fits(assume trace.Step) (surely, possibly bool) {
	if !assume.Exclusive || !m.canAssume(&assume) {
		return true, true
	}
	surely, possibly = m.fitsAlone(&assume)
	m.watcher.fit(possibly)
	return surely, possibly
}

// Play takes a step, and its time, as one conforming queue would. It stands in
// for a real queue where traces are written before they run.
func (m *Model) Play(step trace.Step) {
	if step.Op == trace.Assume && m.Applies(step) {
		if _, possibly := m.Fits(step); !possibly {
			step = trace.Step{Op: trace.Fail, Pod: step.Pod, Plugins: trace.FitPlugin.Set()}
		}
	}
	m.Apply(step)
	m.Advance(step.Duration + Tick)
	for _, p := range m.pods {
		p.states.keepFirst()
	}
	if m.popper == idle || !m.Poppable() {
		return
	}
	pods := m.entryOf(m.first())
	m.watcher.pop(m, pods)
	m.take(pods)
}
