package keys

import (
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Model is the reference state of one queue. Its methods do what those of [model.Model] do.
type Model struct {
	settings trace.Settings
	traits   model.Traits
	model.KeyTraits

	// lastStep is when the last step was taken, and lastPop when the last pop started.
	now, lastStep, lastPop time.Duration
	// alarm is a time before which no timer fires, so that most moves of the clock look at no key.
	alarm  time.Duration
	closed bool
	popper popper
	// keys holds every key that has been added, oldest first.
	keys []*key
	// attempts holds the name of each key in flight, oldest first.
	attempts []string

	reached contract.ConditionSet
}

// key is one name, in the cache and in the queue.
type key struct {
	name string
	pod  pod
	// inFlight says that an attempt is open, and popped is the serial of the pod that it is for.
	inFlight bool
	popped   int
	states   states
}

// pod is what the cache holds under a key.
type pod struct {
	exists bool
	// serial counts the pods that have had the name.
	serial   int
	priority int32
	created  time.Duration
}

// New returns the model of an empty queue. The traits must have Keys.
func New(settings trace.Settings, traits model.Traits) *Model {
	return &Model{settings: settings, traits: traits, KeyTraits: *traits.Keys, lastPop: -1, keys: make([]*key, 0, 8)}
}

// Applies reports whether a caller could take the step now. One that does not apply does nothing.
func (m *Model) Applies(step trace.Step) bool {
	if m.closed {
		return false
	}
	switch step.Op {
	case trace.Add:
		return !m.exists(step.Pod)
	case trace.Delete, trace.Activate:
		return m.exists(step.Pod)
	case trace.Pop:
		return m.canPop(step.Wait)
	case trace.Fail, trace.Done:
		k := m.find(step.Pod)
		return k != nil && k.inFlight
	case trace.Update, trace.Event, trace.Advance, trace.Close, trace.Expect, trace.Do:
		return true
	default:
		return false
	}
}

// Apply takes a step, if it applies. It does not move the clock, and a pop only starts.
func (m *Model) Apply(step trace.Step) {
	if m.Applies(step) {
		m.lastStep = m.now
		m.watch(&step)
		m.tell(m.write(&step))
	}
}

// Play takes a step, and its time, as one conforming queue would.
func (m *Model) Play(step trace.Step) {
	m.Apply(step)
	m.serve()
	m.Advance(step.Duration + model.Tick)
	m.serve()
	for _, k := range m.keys {
		k.states = k.states[:1]
	}
}

// serve gives a running pop the best key, if there is one.
func (m *Model) serve() {
	if m.popper != idle && m.Poppable() {
		m.take(m.first())
	}
}

// find returns the key of a name, or nil. A trace has few, and every step looks at them all anyway.
func (m *Model) find(name string) *key {
	for _, k := range m.keys {
		if k.name == name {
			return k
		}
	}
	return nil
}

func (m *Model) exists(name string) bool {
	k := m.find(name)
	return k != nil && k.pod.exists
}
