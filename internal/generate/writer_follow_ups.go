package generate

import (
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// addFollowUp sometimes adds the steps that follow a step in a real cluster, and reports whether it chose to. A whole scheduler
// does much of its work late in a pod's life, which independent random steps would seldom reach.
func (w *writer) addFollowUp(step trace.Step) bool {
	switch {
	case step.Op == trace.Lag:
		w.replacePods()
	case step.Op == trace.Assume && w.OneIn(2):
		w.tryTake(trace.Step{Op: trace.Bind, Pod: step.Pod})
	case step.Op == trace.Stall && w.OneIn(2):
		w.tryTake(trace.Step{Op: trace.Activate, Pod: step.Pod})
		w.schedulePod(step.Pod)
	case step.Op == trace.Fail && w.OneIn(5):
		newcomer := w.PodName(w.IntN(len(ops.PodNames)))
		if w.drawAndTake(trace.Add, newcomer) {
			w.schedulePod(newcomer)
		}
	default:
		return false
	}
	return true
}

// replacePods deletes and recreates some pods under the same name, as a StatefulSet does. It prefers bound pods.
func (w *writer) replacePods() {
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

// schedulePod pops and, if the given pod is then in flight, assumes the pod and ends its binding.
func (w *writer) schedulePod(pod string) {
	if w.tryTake(trace.Step{Op: trace.Pop}) && w.drawAndTake(trace.Assume, pod) {
		w.drawAndTake(trace.Bind, pod)
	}
}
