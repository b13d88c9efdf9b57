// Package model is the reference state machine of a scheduling queue.
// docs/contract.md states in prose what it states in code.
//
// The model accepts; it does not predict. Where the contract allows several
// outcomes it keeps them all, as the possible states of each pod, until
// [Model.See] or [Model.Popped] tells it which one came about.
//
// A pod is queued while it is in a pool, and parked while that pool is
// unschedulable or gated. An attempt lasts from a pop until the pod fails, is
// done or is assumed. A pod's stamp is the time it was added or last failed.
// To wake a parked pod is to send it on to backoff or active.
//
// An adapter needs only [Traits]. The rest is for driving the model yourself,
// as the suite does.
//
// Time is a duration since the queue was constructed, at a whole second.
package model

import (
	"time"

	"github.com/queueconform/queueconform/internal/condition"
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

	now     time.Duration
	closed  bool
	cluster cluster
	// pods are those that the queue has been told of, oldest first.
	pods     []*pod
	byName   map[string]*pod
	attempts []attempt
	popper   popper
	groups   groups

	reached condition.Set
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
		groups:         groups{priority: map[string]int32{}},
	}
}

// Applies reports whether a scheduler could take the step now. One that does not apply does nothing.
func (m *Model) Applies(step trace.Step) bool {
	if m.closed {
		return false
	}
	switch step.Op {
	case trace.Add, trace.Update, trace.Delete, trace.Withdraw, trace.Gate, trace.Ungate:
		return m.cluster.accepts(step)
	case trace.Pop:
		return m.canPop(step)
	case trace.Fail:
		return m.oldestAttempt(step.Pod) >= 0
	case trace.Done:
		return m.oldestAttempt(step.Pod) >= 0 && !m.cluster.lagging
	case trace.Activate:
		p := m.byName[step.Pod]
		return p != nil && m.cluster.holds(p.object) && !p.place().OnNode()
	case trace.Nominate:
		return m.canNominate(step.Pod)
	case trace.Assume:
		return m.canAssume(step.Pod)
	case trace.Bind:
		return m.canBind(step.Pod)
	case trace.Lag:
		return !m.cluster.lagging && m.popper == idle
	case trace.CatchUp:
		return m.cluster.lagging
	case trace.AddGroup, trace.DeleteGroup, trace.EndGroup:
		return m.groups.accepts(step)
	default:
		return true
	}
}

// Apply takes a step, if it applies. It does not move the clock, even for an
// advance: see [Model.Advance]. A pop only starts: see [Model.Popped].
func (m *Model) Apply(step trace.Step) {
	if !m.Applies(step) {
		return
	}
	switch step.Op {
	case trace.Add, trace.Update, trace.Delete, trace.Withdraw:
		m.write(m.cluster.edited(step))
	case trace.Gate, trace.Ungate:
		m.cluster.overQuota[step.Pod] = step.Op == trace.Gate
	case trace.Pop:
		m.startPop(step)
	case trace.Fail:
		m.fail(step)
	case trace.Done:
		m.done(step.Pod)
	case trace.Event:
		m.event(step)
	case trace.Activate:
		m.activate(m.byName[step.Pod])
	case trace.Nominate:
		m.nominate(step)
	case trace.Assume:
		m.assume(step)
	case trace.Bind:
		m.bind(step)
	case trace.Restart:
		m.restart()
	case trace.Lag:
		m.cluster.lagging = true
	case trace.CatchUp:
		m.catchUp()
	case trace.AddGroup:
		m.addGroup(step)
	case trace.DeleteGroup:
		m.deleteGroup(step.Group)
	case trace.EndGroup:
		m.endGroup(step)
	case trace.Close:
		m.closed = true
	}
}

// Reached returns the conditions that have arisen since it was last called. It serves the suite's report of coverage.
func (m *Model) Reached() (reached condition.Set) {
	reached, m.reached = m.reached, 0
	return reached
}

// Count adds to counts the conditions that have arisen since the last call. It serves the suite alone.
func (m *Model) Count(counts *condition.Counts) {
	for c := range m.Reached().All() {
		counts[c]++
	}
}

func (m *Model) reach(c condition.Condition) { m.reached |= 1 << c }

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
		p.states = p.states[:1]
	}
	if m.popper != idle && m.Poppable() {
		m.take(m.entryOf(m.first()))
	}
}
