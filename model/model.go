package model

import (
	"time"

	"github.com/queueconform/queueconform/trace"
)

// Tick is how far the clock advances after every step, so that different steps never give the same timestamp.
const Tick = time.Microsecond

// Model is the model of a queue of pods. It is not safe for concurrent use.
type Model struct {
	settings          trace.Settings
	traits            Traits
	popFromBackoff    bool
	writesAssumedNode bool

	clock
	closed  bool
	cluster cluster
	// pods holds the pods that have been delivered to the queue, oldest first.
	pods     []*pod
	byName   map[string]*pod
	attempts []attempt
	popper   popper
	// contended says that the running pop is concurrent with other calls, so it may take any poppable pod.
	contended bool
	groups    groups

	// coverage detects conditions for the report. It never affects what the model accepts.
	coverage coverage
	// step is a copy of the current step. Passing a pointer to this field avoids a heap allocation for each step.
	step trace.Step
	// spare is a reusable buffer for [Model.change].
	spare states
}

// New returns the model of an empty queue.
func New(settings trace.Settings, features trace.Features, traits Traits) *Model {
	if traits.NoBackoff {
		settings.MaxBackoff = 0
	}
	return &Model{
		settings:          settings,
		traits:            traits,
		popFromBackoff:    features[trace.PopFromBackoff],
		writesAssumedNode: features[trace.PublishNode],
		cluster:           cluster{objects: map[string]object{}, overQuota: map[string]bool{}},
		byName:            map[string]*pod{},
		groups:            groups{forest: forest{}},
	}
}

// Applies reports whether a scheduler could take the step now. A step that does not apply does nothing.
func (m *Model) Applies(step trace.Step) bool {
	m.step = step
	return !m.closed && handlerOf(step.Op).applies(m, &m.step)
}

// Apply takes a step, if it applies. It does not move the clock, even for an advance step: call [Model.Advance] for that.
// For a pop step it only starts the pop, which [Model.Popped] ends.
func (m *Model) Apply(step trace.Step) {
	m.lastStep = m.now
	if m.Applies(step) {
		m.coverage.step(m, &m.step, func() { handlerOf(step.Op).apply(m, &m.step) })
	}
}

// Advance moves the clock. A timer that may have fired adds possible states, and a timer that must have fired removes some.
func (m *Model) Advance(d time.Duration) {
	m.coverage.time(m, d, func() {
		m.tolerateTimers(d)
		m.requireTimers()
	})
}

// Popped ends the running pop with the pods that it returned: one pod, a group's members, or none if the queue does not block.
// It returns a mismatch if no conforming queue could have returned these pods.
func (m *Model) Popped(versions []Version) *Mismatch {
	if len(versions) == 0 {
		m.popper = idle
		return nil
	}
	pods, mismatch := m.checkPop(versions)
	if mismatch != nil {
		return mismatch
	}
	m.coverage.pop(m, pods)
	m.take(pods)
	return nil
}

// Fits says whether the pod of an assume step must, and whether it may, fit on the node. If the pod does not fit, the attempt
// counts as rejected by the fit plugin. Both results are true for a step that is not exclusive or does not apply.
func (m *Model) Fits(assume trace.Step) (surely, possibly bool) {
	if !assume.Exclusive || !m.canAssume(&assume) {
		return true, true
	}
	surely, possibly = m.fitsAlone(&assume)
	m.coverage.fit(possibly)
	return surely, possibly
}

// Play takes a step and advances the clock, choosing one of the outcomes that the contract allows.
// The trace generator uses it in place of a real queue.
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
	m.coverage.pop(m, pods)
	m.take(pods)
}
