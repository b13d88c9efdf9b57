package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// coverage compares the model before and after each step, and records the conditions that arose. conditions.go defines them.
type coverage struct {
	reached contract.ConditionSet
	off     bool
	// all and transition are reused between steps, to avoid allocations.
	all        []namedSnapshot
	transition transition
}

type namedSnapshot struct {
	name     string
	snapshot snapshot
}

// Count adds to counts the conditions that have arisen since the last call.
// Passing nil turns detection off, which speeds up a model that is only used to generate traces.
func (m *Model) Count(counts *contract.ConditionCounts) {
	if m.coverage.off = counts == nil; m.coverage.off {
		return
	}
	for c := range m.coverage.collect().All() {
		counts[c]++
	}
}

func (w *coverage) collect() (reached contract.ConditionSet) {
	reached, w.reached = w.reached, contract.ConditionSet{}
	return reached
}

// step calls take, which applies the step, and records the conditions that arise.
func (w *coverage) step(m *Model, step *trace.Step, take func()) {
	if w.off || int(step.Op) >= len(opHandlers) || step.Op == trace.Advance {
		take()
		return
	}
	for _, c := range stepConditions[step.Op] {
		if c.arises(m, step) {
			w.reached.Add(c.condition)
		}
	}
	w.pods(m, step, take)
}

var timePasses = trace.Step{Op: trace.Advance}

// time calls pass, which advances the clock by d, and records the conditions that arise. It ignores the Tick after each step.
func (w *coverage) time(m *Model, d time.Duration, pass func()) {
	if w.off || d <= Tick {
		pass()
		return
	}
	w.pods(m, &timePasses, pass)
}

// pods calls take, and checks the pod conditions for the pod that the step names.
// If it names none, or is an event, it checks all pods.
func (w *coverage) pods(m *Model, step *trace.Step, take func()) {
	switch {
	case len(podConditionsOn[step.Op]) == 0:
		take()
	case step.Pod != "" && step.Op != trace.Event:
		before := snapshotOf(m.byName[step.Pod])
		take()
		w.transition.model, w.transition.step = m, step
		w.checkPod(before, snapshotOf(m.byName[step.Pod]))
	default:
		w.all = slices.Grow(w.all[:0], max(len(m.pods), fewPods))
		for _, p := range m.pods {
			w.all = append(w.all, namedSnapshot{p.name, snapshotOf(p)})
		}
		take()
		w.transition.model, w.transition.step = m, step
		for _, before := range w.all {
			w.checkPod(before.snapshot, snapshotOf(m.byName[before.name]))
		}
	}
}

// fewPods is the initial size of the snapshot buffer, which is enough for most generated traces.
const fewPods = 8

func (w *coverage) checkPod(before, after snapshot) {
	t := &w.transition
	t.before, t.after = before, after
	for _, c := range podConditionsOn[t.step.Op] {
		if c.arises(t) {
			w.reached.Add(c.condition)
		}
	}
}

// pop records the conditions of a pop that is about to take the given pods.
func (w *coverage) pop(m *Model, pods []*pod) {
	for _, c := range popConditions {
		if !w.off && c.arises(m, pods[0]) {
			w.reached.Add(c.condition)
		}
	}
}

// fit records whether the node of an exclusive assume step was free.
func (w *coverage) fit(free bool) { w.reached.Add(fitCondition(free)) }

// podConditionsOn indexes podConditions by op.
var podConditionsOn = func() (byOp [len(opHandlers)][]podCondition) {
	for _, c := range podConditions {
		for _, op := range c.on {
			byOp[op] = append(byOp[op], c)
		}
	}
	return byOp
}()
