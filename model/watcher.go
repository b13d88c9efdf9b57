package model

import (
	"slices"
	"time"

	"github.com/queueconform/queueconform/internal/contract"
	"github.com/queueconform/queueconform/trace"
)

// watcher looks at the model before and after the rules have run, and marks
// the conditions that arose. conditions.go says when each does.
type watcher struct {
	reached contract.ConditionSet
	off     bool
	// These two are buffers.
	all        []sighting
	transition transition
}

type sighting struct {
	name     string
	snapshot snapshot
}

// Count adds to counts the conditions that have arisen since the last call.
// With nil it stops watching for them, which makes a model that only plays faster.
func (m *Model) Count(counts *contract.ConditionCounts) {
	if m.watcher.off = counts == nil; m.watcher.off {
		return
	}
	for c := range m.watcher.collect().All() {
		counts[c]++
	}
}

func (w *watcher) collect() (reached contract.ConditionSet) {
	reached, w.reached = w.reached, contract.ConditionSet{}
	return reached
}

// step watches a step that take takes.
func (w *watcher) step(m *Model, step *trace.Step, take func()) {
	if w.off || int(step.Op) >= len(meanings) || step.Op == trace.Advance {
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

// time watches the time that pass lets pass. The tick after every step is too short to count.
func (w *watcher) time(m *Model, d time.Duration, pass func()) {
	if w.off || d <= Tick {
		pass()
		return
	}
	w.pods(m, &timePasses, pass)
}

// pods watches what a step does to the pod that it is about, or else to every pod.
func (w *watcher) pods(m *Model, step *trace.Step, take func()) {
	switch {
	case len(podConditionsOn[step.Op]) == 0:
		take()
	case step.Pod != "" && step.Op != trace.Event:
		before := snapshotOf(m.byName[step.Pod])
		take()
		w.transition.model, w.transition.step = m, step
		w.mark(before, snapshotOf(m.byName[step.Pod]))
	default:
		w.all = slices.Grow(w.all[:0], max(len(m.pods), fewPods))
		for _, p := range m.pods {
			w.all = append(w.all, sighting{p.name, snapshotOf(p)})
		}
		take()
		w.transition.model, w.transition.step = m, step
		for _, before := range w.all {
			w.mark(before.snapshot, snapshotOf(m.byName[before.name]))
		}
	}
}

// fewPods is as many as a generated trace has.
const fewPods = 8

func (w *watcher) mark(before, after snapshot) {
	t := &w.transition
	t.before, t.after = before, after
	for _, c := range podConditionsOn[t.step.Op] {
		if c.arises(t) {
			w.reached.Add(c.condition)
		}
	}
}

// pop watches a pop that is about to take some pods.
func (w *watcher) pop(m *Model, pods []*pod) {
	for _, c := range popConditions {
		if !w.off && c.arises(m, pods[0]) {
			w.reached.Add(c.condition)
		}
	}
}

// fit watches a pod ask for a node of its own.
func (w *watcher) fit(free bool) { w.reached.Add(fitCondition(free)) }

// podConditionsOn holds the podConditions to try for each kind of step.
var podConditionsOn = func() (byOp [len(meanings)][]podCondition) {
	for _, c := range podConditions {
		for _, op := range c.on {
			byOp[op] = append(byOp[op], c)
		}
	}
	return byOp
}()
