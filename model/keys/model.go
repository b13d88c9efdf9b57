package keys

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// Model is the model of a queue of keys. It implements [model.Reference], whose methods are documented on [model.Model].
type Model struct {
	settings trace.Settings
	traits   model.Traits
	model.KeyTraits

	// lastStep is when the last step was taken, and lastPop when the last pop started.
	now, lastStep, lastPop time.Duration
	// nextTimer is a time before which no timer fires. It lets most clock advances skip the loop over all keys.
	nextTimer time.Duration
	closed    bool
	popper    popper
	// keys holds every key that has been added, oldest first.
	keys []*key
	// attempts holds the name of each key in flight, oldest first.
	attempts []string

	reached contract.ConditionSet
}

// key holds the state of one name, both in the cache and in the queue.
type key struct {
	name string
	pod  pod
	// inFlight says that an attempt is open. popped is the serial number of the pod that was popped for it.
	inFlight bool
	popped   int
	states   states
}

// pod is what the cache holds under a key.
type pod struct {
	exists bool
	// serial counts the pods that have had this name. It tells a recreated pod from its predecessor.
	serial   int
	priority int32
	created  time.Duration
}

// New returns the model of an empty queue. traits.Keys must not be nil.
func New(settings trace.Settings, traits model.Traits) *Model {
	return &Model{settings: settings, traits: traits, KeyTraits: *traits.Keys, lastPop: -1, keys: make([]*key, 0, 8)}
}

// Applies reports whether a controller could take the step now. A step that does not apply does nothing.
func (m *Model) Applies(step trace.Step) bool {
	if m.closed {
		return false
	}
	switch step.Op {
	case trace.Add:
		return !m.exists(step.Pod)
	case trace.Delete:
		return m.exists(step.Pod)
	case trace.Activate:
		return m.exists(step.Pod) && !slices.ContainsFunc(step.Others, func(name string) bool { return !m.exists(name) })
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

// Apply takes a step, if it applies. It does not move the clock. For a pop step it only starts the pop, which [Model.Popped] ends.
func (m *Model) Apply(step trace.Step) {
	if m.Applies(step) {
		m.lastStep = m.now
		m.watch(&step)
		m.tell(m.write(&step))
	}
}

// Play takes a step and advances the clock, choosing one of the outcomes that the contract allows.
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

// find returns the key for a name, or nil. A linear search is enough, because every step loops over all keys anyway.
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
