package generate

import (
	"github.com/queueconform/queueconform/internal/ops"
	"github.com/queueconform/queueconform/trace"
)

// choose draws a step that applies and is acceptable. It reports false if the run has left out every such step.
func (w *writer) choose(acceptable func(*trace.Step) bool) (trace.Step, bool) {
	// An advance always applies, so only a run without advance can use up the tries.
	const tries = 1000
	for range tries {
		op, pod := ops.Pick(w.Dice, w.ops...), w.IntN(w.Pods)
		if w.draft.Draw(op, w.PodName(pod)) && acceptable(&w.draft.Step) {
			return w.draft.Step, true
		}
	}
	return trace.Step{}, false
}
