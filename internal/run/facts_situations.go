package run

import (
	"slices"

	"github.com/queueconform/queueconform/model"
	"github.com/queueconform/queueconform/trace"
)

// The marks of situations that take several steps to set up.
const (
	// recreatedInLag says that a pod was deleted and added again while the watch lagged, and recreatedInRelist that a relist ended that lag.
	recreatedInLag, recreatedInRelist = "recreated=in-lag", "recreated=in-relist"
	// outsiderFails says that a pod in no group failed during a group's attempt.
	outsiderFails = "outsider=fails"
)

// lagWatcher follows the steps that did something.
type lagWatcher struct {
	lagging, recreated bool
	deleted            []string
}

func (w *lagWatcher) see(step trace.Step) []fact {
	switch step.Op {
	case trace.Lag:
		w.lagging = true
	case trace.Delete:
		if w.lagging {
			w.deleted = append(w.deleted, step.Pod)
		}
	case trace.Add, trace.Update:
		if slices.Contains(w.deleted, step.Pod) {
			w.recreated = true
			return []fact{{Word: recreatedInLag}}
		}
	case trace.Relist, trace.CatchUp, trace.Restart:
		recreated := w.recreated
		if *w = (lagWatcher{}); recreated && step.Op == trace.Relist {
			return []fact{{Word: recreatedInRelist}}
		}
	}
	return nil
}

// failsBesideGroup reports whether a step that the model is about to take has the mark outsiderFails.
func failsBesideGroup(m model.Reference, step trace.Step) bool {
	fails := step.Op == trace.Fail || step.Op == trace.Stall || step.Op == trace.Bind && step.Error || step.Op == trace.Assume && step.Exclusive
	return fails && m.OpenGroup() != "" && m.Pod(step.Pod).Group == ""
}
