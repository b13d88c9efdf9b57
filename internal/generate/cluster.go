package generate

import (
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// playCluster may follow a step with what often comes next in a cluster, and reports whether it did.
// A whole scheduler has much to do late in a pod's life, which single draws would seldom reach.
func (w *writer) playCluster(step trace.Step) bool {
	switch {
	case step.Op == trace.Lag:
		w.replacePod()
	case step.Op == trace.Assume && w.OneIn(2):
		w.follow(trace.Step{Op: trace.Bind, Pod: step.Pod})
	case step.Op == trace.Stall && w.OneIn(2):
		w.follow(trace.Step{Op: trace.Activate, Pod: step.Pod})
		w.place(step.Pod)
	case step.Op == trace.Fail && w.OneIn(5):
		newcomer := w.PodName(w.IntN(len(ops.PodNames)))
		if w.drawAndTake(trace.Add, newcomer) {
			w.place(newcomer)
		}
	default:
		return false
	}
	return true
}

// replacePod may delete a pod and add another of its name, as a StatefulSet does. Most such pods have been running.
func (w *writer) replacePod() {
	for _, pod := range w.Model.AppendPods(nil) {
		odds := 16
		if pod.Place == trace.Bound {
			odds = 2
		}
		if w.OneIn(odds) && w.drawAndTake(trace.Delete, pod.Name) {
			w.drawAndTake(trace.Add, pod.Name)
		}
	}
}

// place takes a pod through an attempt and its binding, if it is the next to be popped.
func (w *writer) place(pod string) {
	if w.follow(trace.Step{Op: trace.Pop}) && w.drawAndTake(trace.Assume, pod) {
		w.drawAndTake(trace.Bind, pod)
	}
}
